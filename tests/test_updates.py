import datetime
import os
import random
import shutil
import sys

import pytest
from keeping import (
    DROUGHT,
    FIRE,
    FLOODS,
    SMOKING,
    STRIKE,
    Stages,
    contents,
    counts,
    elements,
    files_in,
    fresh,
    tables,
    texts,
    write,
)

from knockon import CausalGraph
from knockon.extraction.readers import Columns
from knockon.kg import parts
from knockon.ontology import schema
from knockon.ontology.errors import KnockonError, UsageError

THREE = {"a.txt": DROUGHT, "b.txt": FLOODS, "deep/c.txt": SMOKING}


@pytest.fixture
def graph(tmp_path):
    return CausalGraph(tmp_path / "graph")


@pytest.fixture
def docs(tmp_path):
    return tmp_path / "docs"


def test_an_update_adds_replaces_and_spares_the_rest(graph, docs):
    assert counts(graph.build(write(docs, THREE))) == (3, 0, 0, 0)
    before, stages = files_in(graph.location.folder), Stages()
    assert counts(graph.build(docs, progress=stages)) == (0, 0, 0, 3)
    assert not stages.ran_models and files_in(graph.location.folder) == before

    report = graph.build(write(docs, {"b.txt": STRIKE, "d.txt": FIRE}))
    assert counts(report) == (1, 1, 0, 2)
    assert (report.added_documents[0].id, report.replaced_documents[0].id) == ("d.txt", "b.txt")
    assert {link.example for link in report.new_links} == {STRIKE, FIRE}
    assert texts(graph) == sorted([DROUGHT, STRIKE, SMOKING, FIRE])


def test_a_known_text_in_a_new_place_costs_no_model_time(graph, docs):
    graph.build(write(docs, THREE))
    stages = Stages()
    report = graph.build(write(docs, {"other/a.txt": DROUGHT, "t.jsonl": [{"text": FLOODS}]}), progress=stages)
    assert counts(report) == (2, 0, 0, 3) and not stages.ran_models


def test_namesakes_are_different_documents(graph, docs):
    one, two = [{"id": 1, "text": SMOKING}], [{"id": 1, "text": STRIKE}]
    graph.build(write(docs / "x", {"a.txt": DROUGHT, "t.jsonl": one}))
    graph.build(write(docs / "y", {"a.txt": FLOODS, "t.jsonl": two}))
    assert texts(graph) == sorted([DROUGHT, FLOODS, SMOKING, STRIKE])


def test_other_spellings_of_a_path_add_nothing(graph, docs, tmp_path, monkeypatch):
    graph.build(write(docs, THREE))
    (tmp_path / "link").symlink_to(docs)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for spelling in ("docs", "./docs/", "docs/deep/..", "link", "~/docs", ["docs", "docs/a.txt", "link/deep"]):
        assert counts(graph.build(spelling, prune=True)) == (0, 0, 0, 3), spelling


@pytest.mark.parametrize("new_place", ["renamed", "archive/docs"])
def test_a_moved_folder_is_followed_with_its_edits_and_deletions(graph, docs, tmp_path, new_place):
    graph.build(write(docs, THREE | {"d.txt": STRIKE, "e.txt": "Nothing happened."}))
    (tmp_path / "archive").mkdir()
    moved = write(docs.rename(tmp_path / new_place), {"a.txt": FIRE})
    (moved / "b.txt").unlink()
    report = graph.build(moved)
    assert (counts(report), report.moved_files, report.gone) == ((0, 1, 0, 3), 4, 1)
    assert graph.build(moved, prune=True).removed == 1
    assert contents(graph) == contents(fresh(tmp_path / "fresh", moved))


def test_a_renamed_file_stays_one_document(graph, docs):
    graph.build(write(docs, THREE))
    (docs / "a.txt").rename(docs / "deep" / "z.md")
    assert counts(graph.build(docs)) == (0, 0, 0, 3)
    assert {document["id"] for document in elements(graph, schema.DOCUMENT)} == {"z.md", "b.txt", "c.txt"}


def test_one_shared_file_does_not_make_next_weeks_folder_replace_last_weeks(graph, docs):
    graph.build(write(docs / "week1", {"notice.txt": "For staff only.", "report.txt": DROUGHT}))
    shutil.rmtree(docs / "week1")
    graph.build(write(docs / "week2", {"notice.txt": "For staff only.", "report.txt": FLOODS}))
    assert texts(graph) == sorted(["For staff only.", DROUGHT, FLOODS])


@pytest.mark.parametrize("numbered", [False, True])
def test_rows_that_shift_are_not_duplicated(graph, docs, numbered):
    def build(*rows):
        table = [{"text": text} | ({"id": number} if numbered else {}) for number, text in enumerate(rows)]
        return graph.build(write(docs, {"t.jsonl": table}))

    build(DROUGHT, FLOODS)
    assert build(SMOKING, DROUGHT, FLOODS).added == 1
    assert texts(graph) == sorted([SMOKING, DROUGHT, FLOODS])
    build(DROUGHT, FLOODS)
    assert texts(graph) == sorted([DROUGHT, FLOODS] + [SMOKING] * (not numbered))


def test_a_row_without_an_id_is_retitled_but_not_redated(graph, docs):
    row = {"text": DROUGHT, "title": "Old", "date": "2024-01-01"}
    graph.build(write(docs, {"t.jsonl": [row]}))
    assert counts(graph.build(write(docs, {"t.jsonl": [row | {"title": "New"}]}))) == (0, 1, 0, 0)
    report = graph.build(write(docs, {"t.jsonl": [row | {"date": "2024-01-08"}]}))
    assert (report.added, report.gone, report.documents) == (1, 1, 2)


def test_two_texts_under_one_id_are_both_kept_and_reported(graph, docs):
    rows = [{"id": "x", "text": text} for text in (DROUGHT, FLOODS, DROUGHT)]
    report = graph.build(write(docs, {"t.jsonl": rows}))
    assert [named.id for named in report.repeated_ids] == ["x"] and texts(graph) == sorted([DROUGHT, FLOODS])
    assert counts(graph.build(write(docs, {"t.jsonl": [rows[0], {"id": "x", "text": FIRE}]}))) == (0, 1, 0, 1)


def test_a_file_that_turns_unreadable_keeps_its_documents_and_is_newly_skipped_once(graph, docs):
    graph.build(write(docs, THREE))
    (docs / "a.txt").write_bytes(bytes(range(9)) * 50)
    first, second = (graph.build(docs, prune=True) for _ in range(2))
    assert (first.skipped, len(first.newly_skipped), second.skipped, len(second.newly_skipped)) == (1, 1, 1, 0)
    assert second.documents == 3
    assert counts(graph.build(write(docs, THREE))) == (0, 0, 0, 3)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that allows any bytes in a name")
def test_odd_names_of_files_and_graphs(docs, tmp_path):
    graph = CausalGraph(tmp_path / "it's [a] *graph* é")
    graph.build(write(docs, {os.fsdecode(b"caf\xe9.txt"): DROUGHT, "a#b [1].txt": FLOODS}))
    assert counts(graph.build(docs)) == (0, 0, 0, 2)
    assert graph.remove("a#b [1].txt").documents == 1


def test_a_column_option_holds_for_the_tables_that_have_the_column(graph, docs):
    wide = "Short,Long\nThe short one is this.,{}\n"
    write(docs, {"wide.csv": wide.format(DROUGHT), "plain.csv": f"text,ref\n{FLOODS},r1\n", "c.txt": SMOKING})
    assert graph.build(docs, columns=Columns(text="Long", id="ref")).skipped == 0
    assert texts(graph) == sorted([DROUGHT, FLOODS, SMOKING])
    assert "r1" in {document["id"] for document in elements(graph, schema.DOCUMENT)}

    write(docs, {"wide.csv": wide.format(STRIKE), "plain.csv": f"text,Long\n{FLOODS},12.5 E\n"})
    assert graph.build(docs, prune=True, force=True).skipped == 0
    assert texts(graph) == sorted([STRIKE, FLOODS, SMOKING])


def test_extract_takes_column_options_as_a_build_does(docs):
    write(docs, {"wide.csv": f"Short,Long\nThe short one is this.,{DROUGHT}\n", "plain.csv": f"text\n{FLOODS}\n"})
    assert {found.sentence for found in CausalGraph.extract(docs, columns=Columns(text="Long"))} == {DROUGHT, FLOODS}
    with pytest.raises(UsageError, match=r"--text-column.*'txet'"):
        next(CausalGraph.extract(docs, columns=Columns(text="txet")))


def test_a_misspelt_column_is_refused_and_forgotten(graph, docs):
    graph.build(write(docs, {"t.csv": f"text,note\n{DROUGHT},x\n", "a.txt": FLOODS}))
    with pytest.raises(UsageError, match=r"--text-column.*'txet'.*'note'"):
        graph.build(docs, columns=Columns(text="txet"))
    assert counts(graph.build(docs)) == (0, 0, 0, 2)


def test_correcting_a_column_option_leaves_nothing_of_the_mistake(graph, docs, tmp_path):
    graph.build(write(docs, {"t.csv": f"text,real,ref\n{DROUGHT},{FLOODS},r1\n"}))
    assert counts(graph.build(docs, columns=Columns(id="ref"))) == (0, 1, 0, 0)
    graph.build(docs, columns=Columns(text="real", id="text"))
    assert tables(graph) == tables(fresh(tmp_path / "fresh", docs, columns=Columns(text="real", id="text")))


def test_meta_is_remembered_and_its_table_is_never_a_document(graph, docs):
    def described():
        return {one["id"]: (one["title"], one["date"]) for one in elements(graph, schema.DOCUMENT)}

    table = "file,title,date\na.txt,A report on the long drought,{}\n"
    graph.build(write(docs, {"a.txt": DROUGHT, "b.txt": FLOODS}))
    stages = Stages()
    report = graph.build(write(docs, {"m.csv": table.format("2024-03-31")}), meta=docs / "m.csv", progress=stages)
    assert counts(report) == (0, 1, 0, 1) and not stages.ran_models
    assert graph.build(write(docs, {"a.txt": STRIKE})).skipped == 0
    assert described() == {"a.txt": ("A report on the long drought", datetime.date(2024, 3, 31)), "b.txt": (None, None)}
    graph.build(write(docs, {"m.csv": table.format("2025-01-02")}), meta=docs / "m.csv")
    assert described()["a.txt"][1] == datetime.date(2025, 1, 2)


def test_a_dry_run_reports_what_the_build_then_does_and_writes_nothing(graph, docs):
    assert graph.build(write(docs, THREE), dry_run=True).added == 3 and not graph.location.folder.exists()
    graph.build(docs)
    write(docs, {"a.txt": STRIKE, "d.txt": FIRE, "e.xyz": "?"})
    (docs / "b.txt").unlink()
    before = files_in(graph.location.folder)
    dry = graph.build(docs, prune=True, dry_run=True)
    assert files_in(graph.location.folder) == before
    real = graph.build(docs, prune=True)
    assert (counts(dry), dry.newly_skipped) == (counts(real), real.newly_skipped)
    assert (counts(real), real.skipped) == ((1, 1, 1, 1), 1)


def test_excluded_files_are_neither_read_nor_pruned(graph, docs):
    graph.build(write(docs, THREE), exclude=["deep", "b.*"])
    assert texts(graph) == [DROUGHT]
    graph.build(write(docs, {"a.txt": STRIKE}), exclude="a.txt", prune=True)
    assert texts(graph) == sorted([DROUGHT, FLOODS, SMOKING])


def test_a_graph_inside_the_documents_folder_is_not_read(docs):
    graph = fresh(docs / "graph", write(docs, THREE))
    report = graph.build(docs)
    assert (counts(report), report.skipped) == ((0, 0, 0, 3), 0)


def test_another_way_of_extracting_covers_every_stored_text_and_stays(graph, docs, tmp_path):
    graph.build(write(docs, THREE))
    expected = tables(fresh(tmp_path / "fresh", docs, thorough=True))
    shutil.rmtree(docs)
    assert graph.build(thorough=True).extracted_again and tables(graph) == expected
    assert not graph.build(write(docs, THREE)).extracted_again and graph.info().thorough


def test_the_number_of_workers_and_the_size_of_parts_change_nothing(docs, tmp_path, monkeypatch):
    write(docs, THREE | {"d.txt": f"{STRIKE} {FIRE}", "e.txt": f"{FIRE} {DROUGHT}"})
    alone = fresh(tmp_path / "alone", docs, workers=1)
    monkeypatch.setattr(parts, "CHARACTERS_PER_PART", 1)
    assert tables(fresh(tmp_path / "many", docs, workers=4)) == tables(alone)


def test_extract_gives_the_mentions_of_the_graph(graph, docs):
    rows = [{"id": "r", "text": f"Né à Zürich 😀. {STRIKE} {FIRE}", "date": "2024-05-06"}, {"text": DROUGHT}]
    graph.build(write(docs, THREE | {"t.jsonl": rows}))
    stored = [one for document in elements(graph, schema.DOCUMENT) for one in graph.document(document["key"])[1]]
    assert len(stored) >= 6 and set(CausalGraph.extract(docs)) == set(stored)


@pytest.mark.parametrize("seed", range(int(os.environ.get("KNOCKON_HISTORIES", "2"))))
def test_any_history_equals_one_fresh_build(graph, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(parts, "CHARACTERS_PER_PART", 150)
    chance = random.Random(seed)
    sentences = [DROUGHT, FLOODS, SMOKING, STRIKE, FIRE, "Droughts caused crop failure.", "Floods caused delays."]

    def text():
        return " ".join(chance.sample(sentences, chance.randint(1, 2)))

    def table():
        fields = {"id": lambda: chance.randint(1, 4), "date": lambda: f"202{chance.randint(0, 2)}-01-01"}
        used = [name for name in fields if chance.random() < 0.6]
        return [{"text": text()} | {name: fields[name]() for name in used} for _ in range(chance.randint(1, 4))]

    def name(suffix):
        return f"{chance.choice(['', 'x/', 'y/'])}{chance.choice('abc')}{suffix}"

    docs = write(tmp_path / "docs", {"kept.txt": DROUGHT, "x/a.txt": text(), "a.jsonl": table()})
    graph.build(docs)
    for step in range(6):
        for action in chance.choices(["file", "table", "edit", "delete", "remove", "rename", "move"], k=3):
            file = chance.choice([path for path in sorted(docs.rglob("*.*")) if path.name != "kept.txt"] or [None])
            if action in ("file", "table") or not file:
                write(docs, {name(".jsonl"): table()} if action == "table" else {name(".txt"): text()})
            elif action == "edit":
                write(file.parent, {file.name: text() if file.suffix == ".txt" else table()})
            elif action == "rename":
                target = docs / name(file.suffix)
                target.parent.mkdir(exist_ok=True)
                file.rename(target)
            elif action == "delete":
                file.unlink()
            else:
                graph.build(docs, prune=action == "move", force=True)
                if action == "move":
                    docs = docs.rename(tmp_path / f"docs{chance.random()}")
                    graph.build(docs)
                else:
                    graph.remove(file)
                    file.unlink()
        graph.build(docs, prune=step % 3 == 2 or chance.random() < 0.3, force=True)
        if step % 3 == 2:
            assert tables(graph) == tables(fresh(tmp_path / f"fresh{step}", docs))


@pytest.mark.parametrize("occupant", ["notes.txt", "parts/x.texts.parquet", "knockon.json", ".hidden/notes", ""])
def test_a_folder_that_is_no_graph_is_never_written_into(docs, tmp_path, occupant):
    write(docs, THREE)
    write(tmp_path, {f"place/mine/{occupant}".rstrip("/"): "{}"})
    graph, before = CausalGraph(tmp_path / "place/mine"), sorted((tmp_path / "place").rglob("*"))
    for call in (lambda: graph.build(docs), lambda: graph.build(docs, dry_run=True), lambda: graph.remove("a.txt")):
        with pytest.raises(KnockonError):
            call()
    assert sorted((tmp_path / "place").rglob("*")) == before


def test_an_empty_folder_makes_no_graph(graph, docs):
    docs.mkdir()
    with pytest.raises(KnockonError, match="no files to read"):
        graph.build(docs)
    assert not graph.location.folder.exists()


def test_the_command_line_from_nothing_readable_to_a_weekly_report(cli, graph, docs):
    where = "-g", graph.location.folder
    failed = cli("build", write(docs, {"scan.pdf": "not a PDF"}), *where)
    assert failed.status == 1 and "scan.pdf" in failed.stdout and "Nothing could be read" in failed.stderr

    graph.build(write(docs, THREE))
    (write(docs, {"a.txt": STRIKE, "d.txt": FIRE, "e.xyz": "?"}) / "b.txt").unlink()
    weekly = cli("build", docs, "--prune", *where)
    assert weekly.status == 3
    for line in ("Added: d.txt", "Replaced: a.txt", "Removed: b.txt", f"(new) {docs / 'e.xyz'}", "lightning"):
        assert line in weekly.stdout
    assert f"(new) {docs / 'scan.pdf'}" not in weekly.stdout

    piped = cli("build", "-", "--json", *where, input=FLOODS)
    assert (piped.status, piped.records[0]["added"], piped.records[0]["documents"]) == (0, 1, 4)
    assert cli("build", *where).status == 2
