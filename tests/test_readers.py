"""Finding files, and reading text, JSON and tables."""

import bz2
import csv
import gzip
import io
import json
import random
import sys
import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from knockon.extraction.readers import (
    Columns,
    find_files,
    meta_for,
    read_documents,
    read_meta,
    read_table,
    read_text,
    with_meta,
)
from knockon.ontology.errors import Unreadable, UsageError
from knockon.ontology.records import Document, Skipped

DROUGHT = "The drought cut the café’s income, and prices rose; wages didn’t."
FLOOD = 'Floods closed the "north" road.\nTrade fell.'
ROWS = [["id", "text", "date", "district"], ["1", DROUGHT, "2024-03-04", "Sud"], ["2", FLOOD, "2024-04-13", "Nord"]]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
LINES = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in OBJECTS)
EXPECTED = [
    Document("1", DROUGHT, date=date(2024, 3, 4), meta={"folder": "reports", "district": "Sud"}),
    Document("2", FLOOD, date=date(2024, 4, 13), meta={"folder": "reports", "district": "Nord"}),
]


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / "reports" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    return lambda name, content, **named: list(read_documents(save(name, content), Columns(**named)))


def separated(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


def workbook(*sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def parquet(objects):
    out = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(objects), out)
    return out.getvalue()


def zstd(content):
    return pyarrow.compress(content, "zstd", asbytes=True)


def zipped(content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", content)
    return out.getvalue()


SAVED = {
    "clean.csv": separated(ROWS),
    "semicolons.csv": separated(ROWS, ";"),
    "pipes.csv": separated(ROWS, "|"),
    "tabs.tsv": separated(ROWS, "\t"),
    "hint.csv": "sep=;\n" + separated(ROWS, ";"),
    "bom.csv": separated(ROWS).encode("utf-8-sig"),
    "windows.csv": separated(ROWS).replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": separated(ROWS).replace("\n", "\r"),
    "utf16.csv": separated(ROWS, "\t").encode("utf-16"),
    "empty-rows.csv": separated([[], ROWS[0], [""] * 4, ROWS[1], [], ROWS[2], [""] * 4]),
    "title.csv": separated([["Field reports, spring"], ["Source", "Survey"], [], *ROWS], ";"),
    "capitals.CSV": separated([["ID", " Text ", "DATE", "district"], *ROWS[1:]]),
    "other-names.csv": separated([["Doc ID", "Body", "published_at", "district"], *ROWS[1:]]),
    "joined.csv": separated([*ROWS[:2], ROWS[0], ROWS[2]]),
    "index.csv": separated([[number, *row] for number, row in zip(["", 0, 1], ROWS, strict=True)]),
    "packed.csv.gz": gzip.compress(separated(ROWS).encode()),
    "typed.xlsx": workbook([["Reports"], [], ROWS[0], [1, DROUGHT, datetime(2024, 3, 4), "Sud"], ROWS[2]]),
    "sheets.xlsx": workbook([["About this file"], ["Made for a test of sheets"]], ROWS[:2], ROWS[::2]),
    "clean.jsonl": LINES,
    "windows.jsonl": ("\n" + LINES).replace("\n", "\r\n").encode("cp1252"),
    "utf16.jsonl": LINES.encode("utf-16"),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "packed.jsonl.bz2": bz2.compress(LINES.encode()),
    "frames.jsonl.zst": b"".join(zstd(line.encode()) for line in LINES.splitlines(keepends=True)),
    "list.jsonl": json.dumps(OBJECTS, indent=2),
    "lines.json": LINES,
    "list.json": json.dumps(OBJECTS),
    "wrapped.json": json.dumps({"status": "ok", "response": 2, "articles": OBJECTS}),
    "by-id.json": json.dumps({item["id"]: item for item in OBJECTS}),
    "typed.parquet": parquet([o | {"id": int(o["id"]), "date": date.fromisoformat(o["date"])} for o in OBJECTS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_rows_are_the_same_however_they_were_saved(read, name):
    assert read(name, SAVED[name]) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_kept_as_it_is(read, encoding):
    text = f"  {DROUGHT}\n\n{FLOOD}\n"
    assert read("a.txt", text.replace("\n", "\r\n").encode(encoding)) == [
        Document("a.txt", text, meta={"folder": "reports"})
    ]


def test_any_cell_comes_back_as_it_was_written(read):
    chance = random.Random(0)
    pieces = ["the", "rain", " ", " ", ",", ";", '"', "\n", "\t", "|", "é", "’", "\u2028"]
    for _ in range(60):
        texts = ["The " + "".join(chance.choices(pieces, k=12)) for _ in range(chance.randint(1, 5))]
        content = separated([["id", "text"], *enumerate(texts)], chance.choice(",;\t|"))
        assert [document.text for document in read("a.csv", content)] == texts


def test_what_parquet_cannot_hold_is_replaced_without_moving_offsets(read):
    (document,) = read("a.jsonl", r'{"text": "Rain\u0000fell \ud83d in\r\nMay.", "title": "\udc00", "\ud800": "x"}')
    assert (document.text, document.title) == ("Rain fell \ufffd in\r\nMay.", "\ufffd")
    assert document.meta["\ufffd"] == "x"


def test_scalar_fields_become_meta(read):
    fields = {"text": DROUGHT, "n": 3, "ok": True, "tags": ["a"], "none": None, "folder": "own", "meta": {"k": "v"}}
    (document,) = read("a.jsonl", json.dumps(fields))
    assert document.meta == {"n": "3", "ok": "true", "folder": "own", "k": "v"}


def test_a_map_in_parquet_becomes_meta(read):
    meta = pyarrow.array([[("district", "Sud")]], pyarrow.map_(pyarrow.string(), pyarrow.string()))
    pyarrow.parquet.write_table(pyarrow.table({"text": [DROUGHT], "meta": meta}), stream := io.BytesIO())
    (document,) = read("a.parquet", stream.getvalue())
    assert document.meta["district"] == "Sud"


def test_ids_by_content_survive_new_rows_and_columns(read):
    (alone,) = read("a.csv", separated([["text"], [DROUGHT]]))
    top, same, twin = read("a.csv", separated([["text", "place"], [FLOOD, "Sud"], [DROUGHT, "Sud"], [DROUGHT, "Est"]]))
    assert same.id == alone.id
    assert len({top.id, same.id, twin.id}) == 3


def test_two_texts_under_one_id_are_both_read(read):
    assert [d.id for d in read("a.csv", separated([["id", "text"], [7, DROUGHT], [7, FLOOD]]))] == ["7", "7"]


def test_a_file_of_one_object_is_known_by_its_name(read):
    assert [d.id for d in read("a.json", json.dumps({"text": DROUGHT}, indent=1))] == ["a.json"]


@pytest.mark.parametrize(
    ("rows", "named", "text"),
    [
        ([["no", "Remarks"], [1, DROUGHT]], {}, DROUGHT),
        ([["summary", "content"], [FLOOD, DROUGHT]], {}, DROUGHT),
        ([["document", "finding"], ["a.pdf", DROUGHT]], {}, DROUGHT),
        ([["text", "Long Form"], [FLOOD, DROUGHT]], {"text": "long form"}, DROUGHT),
    ],
)
def test_the_text_column_is_found(read, rows, named, text):
    assert [document.text for document in read("a.csv", separated(rows), **named)] == [text]


@pytest.mark.parametrize("named", [{}, {"text": "third"}, {"text": "first", "date": "third"}])
def test_an_unclear_or_missing_column_lists_the_columns(read, named):
    (skipped,) = read("a.csv", separated([["first", "second"], [DROUGHT, FLOOD]]), **named)
    assert skipped.row is None
    assert "'first', 'second'" in skipped.detail


def dated(*dates):
    return separated([["text", "date"], *([DROUGHT, written] for written in dates)])


@pytest.mark.parametrize(
    ("dates", "day_first", "first"),
    [
        (["03/04/2024", "25/04/2024"], None, date(2024, 4, 3)),
        (["03/04/24 10:30", *["01/01/24"] * 300, "04/25/24"], None, date(2024, 3, 4)),
        (["3.4.2024"], True, date(2024, 4, 3)),
        (["03-04-2024"], False, date(2024, 3, 4)),
        *(
            ([written], None, date(2024, 3, 4))
            for written in ["2024-03-04T23:30:00-05:00", "2024/3/4", "20240304", "4 March 2024", "Mar 4, 2024"]
        ),
        *(([written], None, date(2024, 3, 4)) for written in ["04-Mar-24", "45355", "1709510400", "1709510400000"]),
        (["March 2024"], None, date(2024, 3, 1)),
        (["n/a"], None, None),
    ],
)
def test_dates(read, dates, day_first, first):
    assert read("a.csv", dated(*dates), day_first=day_first)[0].date == first


@pytest.mark.parametrize("dates", [["03/04/2024"], ["03/04/2024", "13/04/2024", "04/13/2024"]])
def test_day_and_month_are_never_guessed(read, dates):
    (skipped,) = read("a.csv", dated(*dates))
    assert "03/04/2024" in skipped.detail
    assert "--day-first or --month-first" in skipped.detail


@pytest.mark.parametrize("written", ["soon", "2024-02-31", "March 4", "31/31/2024", "1234567"])
def test_a_date_that_is_none_is_reported_and_the_text_kept(read, written):
    skipped, document = read("a.csv", dated(written))
    assert (skipped.reason, skipped.row, document.text, document.date) == ("date not understood", 2, DROUGHT, None)


@pytest.mark.parametrize(
    ("name", "bad", "reason"),
    [
        ("a.jsonl", '{"text": "cut o', "bad row"),
        ("a.jsonl", "[1, 2]", "bad row"),
        ("a.jsonl", "[" * 100_000, "bad row"),
        ("a.jsonl", '{"text": null}', "no text"),
        ("a.jsonl", '{"text": "Die Dürre hat die Ernte zerstört und die Preise sind gestiegen."}', "not English"),
        ("a.csv", "2,Rain fell, and rivers rose", "bad row"),
        ("a.csv", "2, ", "no text"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_is_named_and_the_rest_are_read(read, name, bad, reason):
    is_json = name == "a.jsonl"
    good = '{"text": "Rain fell."}' if is_json else "1,Rain fell."
    first, skipped, last = read(name, "\n".join(["" if is_json else "id,text", good, bad, good]))
    assert (first.text, skipped.reason, skipped.row, last.text) == ("Rain fell.", reason, 3, "Rain fell.")


def test_a_stray_quote_swallows_no_rows(read):
    found = read("a.tsv", 'id\ttext\n1\t"Rain fell.\n2\t"Stop," she said.\n3\tRivers rose.\n')
    assert [document.text for document in found] == ['"Rain fell.', '"Stop," she said.', "Rivers rose."]


NOISE = random.Random(0).randbytes(3000)
ZEROS = 120_000_000


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        *((f"a.{kind}", lambda: NOISE, "binary") for kind in ["txt", "md", "html", "csv", "jsonl", "json"]),
        *((f"a.{kind}", lambda: NOISE, "corrupt") for kind in ["pdf", "docx", "xlsx", "parquet", "jsonl.gz"]),
        *((f"a.{kind}", lambda: b"", "no text") for kind in ["txt", "md", "html", "csv", "jsonl", "json"]),
        ("a.jsonl.zst", lambda: zstd(LINES.encode())[:-9], "corrupt"),
        ("a.json", lambda: '[{"text": "a"},\n{', "corrupt"),
        ("a.json", lambda: "[" * 100_000, "corrupt"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + NOISE, "encrypted"),
        ("a.jsonl.gz", lambda: gzip.compress(b"\n" * (ZEROS // 10)) * 10, "too large"),
        ("a.txt.zst", lambda: zstd(b"a" * (ZEROS // 10)) * 10, "too large"),
        ("a.docx", lambda: zipped(bytes(ZEROS)), "too large"),
        ("a.png", lambda: NOISE, "unsupported type"),
    ],
)
def test_a_bad_file_is_skipped_with_its_reason(save, name, content, reason):
    path = save(name, content())
    (skipped,) = read_documents(path)
    assert (skipped.file, skipped.reason, skipped.row) == (str(path), reason, None)


@pytest.mark.parametrize(
    ("text", "is_english"),
    [
        ("Drought causes famine", True),
        ("Q3 EBITDA -4% y/y; FX headwinds, capex cuts", True),
        ("TNF-α, IL-1β ↑ → NF-κB activation", True),
        ("Juan de la Cruz, María de los Ángeles Peña, Jan van der Berg, Luís da Silva", True),
        ("El Niño hit São Paulo, La Paz, Los Angeles", True),
        ("Beijing (北京) floods damaged roads", True),
        ("La sécheresse a détruit les récoltes et les prix ont augmenté dans le pays.", False),
        ("La sequía provocó la pérdida de las cosechas y una subida de los precios.", False),
        ("De droogte heeft de oogst verwoest en de prijzen zijn gestegen.", False),
        ("Засуха привела к неурожаю.", False),
        ("干旱导致农作物歉收。", False),
    ],
)
def test_only_other_languages_are_refused(read, text, is_english):
    (item,) = read("a.txt", text)
    assert isinstance(item, Document) == is_english


@pytest.mark.parametrize(
    ("given", "texts"), [(LINES, [DROUGHT, FLOOD]), (FLOOD, [FLOOD]), ("[1] Rain.", ["[1] Rain."])]
)
def test_standard_input(monkeypatch, given, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    documents = list(read_documents(Path("-")))
    assert [document.text for document in documents] == texts
    assert not any("folder" in document.meta for document in documents)


def test_finding_files(save, monkeypatch):
    wanted = [save(name, "x") for name in ["a.txt", "b/page.html", "b/rows.jsonl.gz"]]
    for name in [".hidden.txt", ".git/a.txt", "~$a.docx", "g/knockon.json", "g/a.parquet", "b/page_files/ad.html"]:
        save(name, "x")
    for name in ["drafts/a.txt", "b/old-1.txt"]:
        save(name, "x")
    picture, folder = save("a.png", "x"), wanted[0].parent
    (folder / "b" / "loop").symlink_to(folder.parent)
    (folder / "twin.txt").symlink_to(wanted[0])
    monkeypatch.chdir(folder)
    files, skipped = find_files([".", "b/../a.txt", "-"], exclude=["drafts/", "b/old-*"])
    assert files == [Path("-"), *wanted]
    assert [(item.file, item.reason) for item in skipped] == [(str(picture), "unsupported type")]
    with pytest.raises(UsageError, match="nowhere"):
        find_files(["nowhere"])


def test_a_file_that_has_gone_is_skipped(tmp_path):
    (skipped,) = read_documents(tmp_path / "gone.txt")
    assert isinstance(skipped, Skipped)
    with pytest.raises(Unreadable, match="gone"):
        read_text(tmp_path / "gone.txt")


def test_meta_by_name_or_by_folder_and_name(save):
    rows = "File;Title;Date;Region\nA.txt;Any;13/04/2024;Sud\nb\\a.txt;Inner;03/04/2024;\n"
    table = read_meta(save("meta.csv", rows))
    own = Document("a.txt", DROUGHT, title="Own", url="u", meta={"folder": "x"})

    def described(path):
        return with_meta(own, Path(path), meta_for(Path(path), table))

    assert described("/x/a.txt") == Document(
        "a.txt", DROUGHT, "Any", date(2024, 4, 13), "u", meta={"folder": "x", "Region": "Sud"}
    )
    assert described("/x/b/a.txt").date == date(2024, 4, 3)
    assert described("/x/c.txt") == own


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("title,date\nA,2024-01-02", "no column named 'file'"),
        ("file,date\na.txt,soon", "Line 2"),
        ("file,date\na.txt,01/02/2024", "--day-first"),
        ("file,title\na.txt,A\na.txt,B", "second time"),
    ],
)
def test_a_bad_meta_table_is_a_wrong_call(save, rows, message):
    with pytest.raises(UsageError, match=message):
        read_meta(save("meta.csv", rows))


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("cause,effect\nrain,floods\n", 2),
        ("rain,floods\n", 1),
        ("rain\tfloods\nheat\tfires, smoke\n", 1),
        ('cause, effect\nrain, "floods"\n', 2),
        ("My questions\n\nTo;FROM;Note\nfloods ; rain;x\n", 4),
    ],
)
def test_tables_of_pairs(save, content, line):
    row = next(read_table(save("q.csv", content), ["cause|from", "effect|to"], ["sign"], headerless=True))
    assert (row.line, row.cells["cause"], row.cells["effect"], row.cells["sign"]) == (line, "rain", "floods", "")


@pytest.mark.parametrize("header", ["", "Factor\n"])
def test_a_list_keeps_its_commas(save, header):
    rows = read_table(save("f.txt", header + "rain\n\noil, gas and coal\nheat\n"), ["factor"], headerless=True)
    assert [row.cells["factor"] for row in rows] == ["rain", "oil, gas and coal", "heat"]


@pytest.mark.parametrize(
    ("content", "message"), [("a,b\n1,2\n", "'a', 'b'"), ("cause,effect\na,b\na,b,c\nd,e\n", "Line 3 of q.csv")]
)
def test_a_table_that_does_not_fit_says_why(save, content, message):
    with pytest.raises(Unreadable, match=message):
        list(read_table(save("q.csv", content), ["cause", "effect"]))
