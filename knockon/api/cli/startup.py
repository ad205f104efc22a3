"""Arrow imports pandas, if it is installed, to check its first input. That would be a third of a question's time."""

import sys

import pyarrow as pa


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def keep_arrow_from_pandas() -> None:
    """Arrow looks only once, so pandas is hidden only for that moment."""
    finders = sys.meta_path
    sys.meta_path = [_NoPandas(), *finders]  # a new list, since another thread may be going through the old one
    try:
        pa.array([])
    finally:
        sys.meta_path = finders
