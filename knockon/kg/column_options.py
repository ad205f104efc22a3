"""Which of the user's column options hold for which file.

An option holds for the tables that have its column, and is remembered for them; the others are read as ever.
"""

from dataclasses import asdict
from pathlib import Path

from knockon.extraction.readers import Columns, read_documents
from knockon.extraction.readers.documents import is_table
from knockon.extraction.reserved import STANDARD_INPUT
from knockon.kg.catalogue import Catalogue, File
from knockon.ontology.errors import UsageError
from knockon.ontology.records import Skipped

Options = dict[str, str | bool | None]


def options_by_file(catalogue: Catalogue, content_hashes: dict[str, str], columns: Columns) -> dict[str, Options]:
    """Refuses a column that none of the tables has, which is likely misspelt."""
    given = {role: value for role, value in asdict(columns).items() if value not in (None, "")}
    chosen: dict[str, Options] = {}
    lacking: dict[tuple[str, object], str] = {}
    for path, content_hash in content_hashes.items():
        old = catalogue.get(path, File())
        chosen[path] = dict(given) if path == STANDARD_INPUT else {}
        for role, value in [] if path == STANDARD_INPUT else [*old.columns.items(), *given.items()]:
            if not isinstance(value, str):
                chosen[path][role] = value
            elif is_table(Path(path)):
                is_known = old.content_hash == content_hash and old.columns.get(role) == value
                if not is_known and (why := _lack(Path(path), role, value)):
                    lacking.setdefault((role, value), why)
                else:
                    chosen[path][role] = value
    for role, value in given.items():
        if (role, value) in lacking and all(options.get(role) != value for options in chosen.values()):
            raise UsageError(f"Check --{role}-column: {lacking[role, value]}")
    return chosen


def _lack(path: Path, role: str, name: str) -> str | None:
    first = next(read_documents(path, Columns(**{role: name})))  # type: ignore[arg-type]
    return first.detail if isinstance(first, Skipped) and first.reason == "column not found" else None
