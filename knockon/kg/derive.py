"""From the record to the graph's tables: phrases, concepts, mentions and edges. DuckDB works out of core."""

from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from knockon.kg.arrow_files import read_arrow, write_arrow
from knockon.kg.parts import STATEMENTS, read_table
from knockon.kg.terms import covered_table, term_table
from knockon.kg.workers import cores
from knockon.ontology.concepts import meaning
from knockon.ontology.errors import KnockonError
from knockon.ontology.hashing import short_hash
from knockon.ontology.vocabulary import Vocabulary
from knockon.ontology.weights import HEDGE_DISCOUNT, c_score, weight

ROWS_PER_BATCH = 1_000_000
PHRASES_AT_ONCE = 100_000
MENTIONS_AT_ONCE = 1_000_000
PARTS_AT_ONCE = 100
MEMORY_LIMIT = "2GB"  # past it, DuckDB spills into the version's folder
MOST_THREADS = 8  # each needs its share of that memory
IN_ORDER = "SELECT * EXCLUDE (number) FROM {} ORDER BY number"
MEANINGS = pa.schema([("text", pa.string()), ("trend", pa.int8()), ("name", pa.string()), ("key", pa.string())])
EDGE_TABLES = {
    "phrase_edges": {"start": "cause_phrase", "finish": "effect_phrase", "kind": "relation"},
    "concept_edges": {"start": "cause", "finish": "effect", "kind": "sign"},
}


@cache
def concept_rules() -> str:
    """Changes whenever a phrase could be given another meaning, so that stored meanings are not used again."""
    ontology = Path(str(files("knockon.ontology")))
    return short_hash(
        *(path.read_bytes() for pattern in ("*.py", "words/*.txt") for path in sorted(ontology.glob(pattern)))
    )


def derive_tables(
    version: Path, mention_parts: list[Path], known_phrases: Path | None, vocabulary: Vocabulary, corrected: pa.Table
) -> None:
    """Write the tables beside the catalogue in `version`. `known_phrases` spares working out meanings again."""
    settings = {"memory_limit": MEMORY_LIMIT, "temp_directory": str(version / "spill"), "enable_progress_bar": False}
    settings["threads"] = min(cores(), MOST_THREADS)
    try:
        with duckdb.connect() as database:
            for name, value in settings.items():
                database.execute(f"SET {name} = ?", [value])
            database.execute("SET VARIABLE hedge_discount = ?", [HEDGE_DISCOUNT])
            _load(database, version, mention_parts, known_phrases, corrected)
            _apply_terms(database, version, vocabulary)
            database.execute(sql("phrases"))
            database.execute(sql("mentions"))
            for table in ("documents", "phrases", "mentions"):
                rows = database.sql(IN_ORDER.format(table)).to_arrow_reader(ROWS_PER_BATCH)
                write_arrow(version / f"{table}.arrow", rows.schema, rows)
            _write_whole(database.sql(IN_ORDER.format("concepts")), version / "concepts.arrow")
            _write_whole(database.sql("SELECT effect, number FROM mentions ORDER BY ALL"), version / "by_effect.arrow")
            for table, columns in EDGE_TABLES.items():
                _write_edges(database, version / f"{table}.arrow", columns)
    except duckdb.IOException as error:
        raise OSError(str(error)) from error
    except duckdb.OutOfMemoryException as error:
        raise KnockonError(
            "Linking ran out of memory or of disk; the last good graph is whole, so free some and run again."
        ) from error


def _load(
    database: duckdb.DuckDBPyConnection,
    version: Path,
    parts: list[Path],
    known_phrases: Path | None,
    corrected: pa.Table,
) -> None:
    # Read through Arrow, since DuckDB would take brackets and stars in a folder's name for a pattern.
    database.register("catalogue", read_table(version / "documents.parquet"))
    database.from_arrow(STATEMENTS.empty_table()).create("statements")
    for first in range(0, len(parts), PARTS_AT_ONCE):
        statements = pa.concat_tables(map(read_table, parts[first : first + PARTS_AT_ONCE]))
        database.from_arrow(statements).insert_into("statements")
    database.register("corrected", corrected)
    database.execute(sql("corrections"))
    database.register("known", _untaught(known_phrases) if known_phrases else MEANINGS.empty_table())
    database.execute(
        """CREATE TABLE phrase_uses AS SELECT text, count(*) AS uses
        FROM (SELECT unnest([cause, effect]) AS text FROM statements JOIN catalogue USING (text_hash)) GROUP BY text;
        CREATE TABLE meanings AS SELECT text, trend, name, key FROM known SEMI JOIN phrase_uses USING (text)"""
    )
    unknown = database.sql("SELECT text FROM phrase_uses ANTI JOIN meanings USING (text)").to_arrow_table()
    for batch in unknown.to_batches(PHRASES_AT_ONCE):
        rows = [{"text": text, **vars(meaning(text))} for text in batch["text"].to_pylist()]
        database.from_arrow(pa.Table.from_pylist(rows, MEANINGS)).insert_into("meanings")


def _untaught(phrases: Path) -> pa.Table:
    """The phrases of an earlier version whose meanings owe nothing to its terms."""
    known, taught = read_arrow(phrases), read_arrow(phrases.with_name("covered.arrow"))["text"].combine_chunks()
    return known.filter(~pc.field("text").isin(taught)) if len(taught) else known


def _apply_terms(database: duckdb.DuckDBPyConnection, version: Path, vocabulary: Vocabulary) -> None:
    in_order = database.sql("SELECT text FROM phrase_uses ORDER BY text")
    batches = in_order.to_arrow_reader(PHRASES_AT_ONCE) if vocabulary else ()
    texts = (text for batch in batches for text in batch["text"].to_pylist())
    for name, table in (("terms", term_table(vocabulary)), ("covered", covered_table(vocabulary, texts))):
        write_arrow(version / f"{name}.arrow", table.schema, table.to_batches())
        database.register(name, table)
    database.execute(sql("terms"))


def _write_whole(rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """A reader uses the columns of a single batch where they lie, but must copy several to join them."""
    table = rows.to_arrow_table().combine_chunks()
    write_arrow(path, table.schema, table.to_batches())


def _write_edges(database: duckdb.DuckDBPyConnection, path: Path, columns: dict[str, str]) -> None:
    """A range of starts at a time, since DuckDB runs out of memory on the whole query before it spills enough."""

    def edges(first: int, last: int) -> pa.RecordBatchReader:
        return database.sql(sql("edges").format(first=first, last=last, **columns)).to_arrow_reader(ROWS_PER_BATCH)

    ((mentions, starts),) = database.sql(f"SELECT count(*), max({columns['start']}) + 1 FROM mentions").fetchall()
    ranges = 1 + mentions // MENTIONS_AT_ONCE
    bounds = [(starts or 0) * number // ranges for number in range(ranges + 1)]
    schema = _weighed(pa.RecordBatch.from_pylist([], edges(0, -1).schema)).schema
    write_arrow(path, schema, (_weighed(rows) for first, end in pairwise(bounds) for rows in edges(first, end - 1)))


def _weighed(edges: pa.RecordBatch) -> pa.RecordBatch:
    totals = {name: edges[name].to_numpy().astype(float) for name in ("support", "denial", "forward", "backward")}
    edges = edges.append_column("weight", pa.array(weight(totals["support"], totals["denial"]).round(4)))
    edges = edges.append_column("c_score", pa.array(c_score(totals["forward"], totals["backward"]).round(4)))
    return edges.drop_columns(list(totals))


def sql(name: str) -> str:
    return files(__package__).joinpath("sql", f"{name}.sql").read_text("utf-8")
