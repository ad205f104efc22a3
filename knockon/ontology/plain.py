"""Records as JSON."""

import dataclasses
import datetime
import json
from typing import Any


def to_json(record: Any) -> str:
    return json.dumps(record, default=_plain, ensure_ascii=False)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
