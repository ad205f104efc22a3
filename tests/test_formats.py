import bz2
import itertools
import json
import random
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from map_readers import READERS, SVG, loosely, needs

from knockon import KnockonError, UsageError
from knockon.planning.causal_map import Arrow, CausalMap, Node
from knockon.planning.drawing.layout import layout
from knockon.planning.formats import FORMATS, render
from knockon.planning.formats.format import fitted
from knockon.planning.reading import read_map

AWKWARD = [
    'the "new" normal',
    "<script>alert(1)</script> & <?xml b>",
    "supply | demand ~ {price}",
    "wheat, maize, and rice,",
    "two\nlines",
    "two lines",
    "two_lines",
    "Two Lines",
    "干旱",
    "الجفاف",
    "=cmd|' /C calc'!A0",
    "'=quoted",
    "-5% u.s. growth #2",
    "back\\slash\\",
    "'risk' [high] a -> b",
    "bell\x07s",
    "time",
    "<html><b>bold",
]
READ_BACK = ["csv", "kumu", "graphml", "freemind", "mental-modeler"]
STREAMED = [name for name, format in FORMATS.items() if format.streams]


def chart_of(*arrows):
    names = dict.fromkeys(name for arrow in arrows for name in arrow.ends)
    return CausalMap("A <map> & more", tuple(map(Node, names)), arrows)


def awkward_chart(sample_graph):
    quote = sample_graph.ask("drought", "crop failures").evidence[0]
    quote = replace(quote, sentence=quote.sentence + " ".join(AWKWARD), title="=<i>", url="javascript:alert(1)")
    pairs = enumerate(itertools.pairwise(AWKWARD))
    return chart_of(*(Arrow(*ends, -1 if at % 3 == 1 else 1, 0.5, evidence=(quote,)) for at, ends in pairs))


TANGLED = chart_of(
    Arrow("rain", "floods", 1, 0.9),
    Arrow("floods", "levees", 1, 0.8),
    Arrow("levees", "floods", -1, 0.3),
    Arrow("rain", "harvest", 0, 0.6),
    Arrow("floods", "cholera", 1, 0.4, contested=True),
)


def written(chart, name, folder):
    path = folder / f"map{FORMATS[name].extensions[0]}"
    return path, chart.save(path).notes[len(chart.notes) :]


def shape(chart, name=""):
    spelt = {"vensim": loosely, "xmile": loosely, "causenet": FORMATS["causenet"].identity}.get(name, str)
    arrows = {(spelt(arrow.cause), spelt(arrow.effect), arrow.sign) for arrow in chart.arrows}
    joined = {end for arrow in arrows for end in arrow[:2]}
    return joined if name in ("csv", "causenet") else {spelt(node.name) for node in chart.nodes}, arrows


@pytest.mark.parametrize("name", FORMATS)
def test_an_independent_reader_finds_the_same_map(sample_graph, tmp_path, name):
    chart = sample_graph.export("crop failures", "fertiliser costs", hops=1)
    assert {arrow.sign for arrow in chart.arrows} == {1, -1}
    path, _ = written(chart, name, tmp_path)
    held = [arrow for arrow in chart.arrows if arrow.sign > 0 or name != "causenet"]
    assert READERS[name](path) == shape(replace(chart, arrows=held), name)


@pytest.mark.parametrize("name", FORMATS)
def test_awkward_names_stay_text_and_stay_apart(sample_graph, tmp_path, name):
    chart = awkward_chart(sample_graph)
    path, notes = written(chart, name, tmp_path)
    held = fitted(chart, FORMATS[name], [])
    held = replace(held, arrows=tuple(held.arrows))
    assert READERS[name](path) == shape(held, name)
    assert len(shape(held, name.replace("causenet", ""))[0]) == len(AWKWARD)
    assert all(repr(old) in " ".join(notes) for old, new in zip(AWKWARD, held.nodes, strict=True) if old != new.name)


@pytest.mark.parametrize("name", FORMATS)
def test_what_a_format_cannot_hold_is_named(tmp_path, name):
    lost = {
        "dagitty": {"levees"},
        "gml": {"levees"},
        "fcm": {"harvest"},
        "mental-modeler": {"harvest"},
        "causenet": {"levees", "harvest", "cholera"},
    }.get(name, set())
    missing = [arrow for arrow in TANGLED.arrows if lost & ({arrow.cause} | {arrow.effect} - {"levees"})]
    path, notes = written(TANGLED, name, tmp_path)
    held = [arrow for arrow in TANGLED.arrows if arrow not in missing]
    assert READERS[name](path)[1] == shape(chart_of(*held), name)[1]
    assert all(arrow.label in " ".join(notes) for arrow in missing)
    assert "!" in path.read_text() or "contested" in (path.read_text() + " ".join(notes)).lower()


@pytest.mark.parametrize("name", READ_BACK)
def test_maps_come_back_from_their_files(sample_graph, tmp_path, name):
    signed = replace(TANGLED, arrows=[arrow for arrow in TANGLED.arrows if arrow.sign in FORMATS[name].signs])
    awkward = awkward_chart(sample_graph)
    awkward = chart_of(
        *(arrow for arrow in awkward.arrows if not {"two lines", "Two Lines", "bell\x07s"} & {*arrow.ends})
    )
    for chart in (signed, awkward, sample_graph.export("food prices")):
        back = {arrow.ends: arrow for arrow in read_map(written(chart, name, tmp_path)[0]).arrows}
        assert len(back) == len(chart.arrows)
        for arrow in chart.arrows:
            found = back[arrow.ends]
            assert (found.sign, found.contested) == (arrow.sign, arrow.contested)
            assert found.weight == pytest.approx(arrow.weight, abs=0.006)
            assert [quote[:40] for quote in found.quotes] == [quote[:40] for quote in arrow.quotes]


@pytest.mark.parametrize("name", STREAMED)
def test_the_whole_graph_has_every_influence(sample_graph, tmp_path, name):
    path = tmp_path / f"all{FORMATS[name].extensions[0]}"
    whole = sample_graph.export(output=path)
    snapshot = sample_graph.location.folder_source().snapshot
    names, edges = snapshot.concepts["name"].to_pylist(), snapshot.concept_edges.to_pylist()
    stored = {(names[edge["start"]], names[edge["finish"]], edge["kind"]): edge for edge in edges}
    assert len(whole.arrows) == len(stored)
    for arrow in whole.arrows:
        edge = stored[*arrow.ends, arrow.sign]
        assert (arrow.count, arrow.sources) == (edge["count"], edge["sources"])
        assert arrow.weight == pytest.approx(edge["weight"], abs=1e-3)
    held = [arrow for arrow in whole.arrows if name != "causenet" or (arrow.sign > 0 and not arrow.contested)]
    assert READERS[name](path)[1] == shape(chart_of(*held), name)[1]


def test_the_whole_graph_obeys_filters_and_can_be_packed(sample_graph, tmp_path):
    sample_graph.export(output=tmp_path / "late.jsonl.bz2", since=2025)
    records = map(json.loads, bz2.decompress((tmp_path / "late.jsonl.bz2").read_bytes()).splitlines())
    assert {source["payload"]["date"][:4] for record in records for source in record["sources"]} == {"2025"}
    sample_graph.export(output=tmp_path / "late.ttl", since=2025)
    assert '"2023-' not in (tmp_path / "late.ttl").read_text()


def test_a_large_graph_is_refused_as_a_picture_and_the_old_file_stays(tmp_path):
    path = tmp_path / "map.svg"
    path.write_text("old")
    with pytest.raises(UsageError, match="name a phrase"):
        CausalMap("", [Node(f"n{at}") for at in range(501)], ()).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_map_with_no_arrows_is_still_a_file(name):
    rendered = render(CausalMap("", (Node("drought"),), ()), name)
    assert "drought" in rendered.text + " ".join(rendered.notes)


def test_the_page_runs_nothing_and_fetches_nothing(sample_graph):
    page = BeautifulSoup(render(awkward_chart(sample_graph), "html").text, "html.parser")
    assert not page.select("script, link, img, iframe, i, [src]")
    assert {link["href"][1:] for link in page.select("[href]")} <= {element["id"] for element in page.select("[id]")}
    assert "<script>alert(1)</script>" in page.select_one("blockquote").text


@pytest.mark.parametrize("seed", range(8))
def test_nothing_in_a_picture_covers_a_box(seed):
    chance = random.Random(seed)
    names = [f"{'word ' * chance.randrange(6)}{at}" for at in range(chance.randint(3, 30))]
    pairs = chance.sample(list(itertools.permutations(names, 2)), int(1.4 * len(names)))
    chart = chart_of(*(Arrow(*ends, chance.choice([1, -1]), chance.random()) for ends in pairs))
    groups = ElementTree.fromstring(render(chart, "svg").text).find(f"{SVG}g")
    shapes = [group.find(f"{SVG}rect") for group in groups if group.get("class") in ("node", "badge")]
    rectangles = [[float(shape.get(name)) for name in ("x", "y", "width", "height")] for shape in shapes]
    assert len(rectangles) == len(chart.nodes) + len(chart.arrows)
    for (x, y, width, height), (u, v, across, down) in itertools.combinations(rectangles, 2):
        assert x + width <= u or u + across <= x or y + height <= v or v + down <= y

    plan, t = layout(chart), np.linspace(0, 1, 20)[:, None]
    blend = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    points = np.concatenate([blend @ np.array(curve) for curves in plan.routes.values() for curve in curves])
    assert (points > -1).all() and (points < [plan.width + 1, plan.height + 1]).all()
    for box in plan.boxes.values():
        assert not (np.abs(points - [box.x, box.y]) < [box.width / 2 - 1, box.height / 2]).all(1).any()


def test_tables_go_straight_into_pandas(sample_graph):
    pandas, chart = needs("pandas"), sample_graph.export("drought")
    assert pandas.DataFrame(chart.arrow_rows()).set_index(["cause", "effect"]).sign["drought", "crop failures"] == 1
    assert list(pandas.DataFrame(chart.node_rows()).query("focus").name) == ["drought"]
    assert pandas.DataFrame(sample_graph.whatif("drought").rows()).direction[0] == "up"
    assert list(pandas.DataFrame(sample_graph.audit([("drought", "crop failures")]).rows()).status) == ["supported"]


KUMU_PROJECT = {
    "elements": [{"_id": "e1", "attributes": {"label": "rain"}}, {"_id": "e2", "attributes": {"label": "fires"}}],
    "connections": [{"from": "e2", "to": "e1", "reversed": True, "attributes": {"connection type": "-"}}],
}
YED = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml"><graph>
<node id="n0"><data key="d"><y:ShapeNode><y:NodeLabel>rain</y:NodeLabel></y:ShapeNode></data></node>
<node id="n1"><data key="d"><y:ShapeNode><y:NodeLabel>fires</y:NodeLabel></y:ShapeNode></data></node>
<edge source="n0" target="n1"><data key="e"><y:PolyLineEdge><y:EdgeLabel>−</y:EdgeLabel></y:PolyLineEdge></data></edge>
</graph></graphml>"""
MIND_MAP = """<map><node TEXT="rain"><node><richcontent TYPE="NODE"><html><body><p>fires&nbsp;</p></body></html>
</richcontent><attribute NAME="sign" VALUE="-"/></node></node></map>"""


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("bare.csv", "rain,fires,-"),
        ("excel.csv", "\ufeffCause;Effect;Sign\r\nrain;fires;–\r\n;;\r\n"),
        ("kumu.csv", "From,To,Type\nrain,fires,Opposite"),
        ("weights.tsv", "source\ttarget\tweight\nrain\tfires\t-0,5"),
        ("twice.csv", "cause,effect,sign\nrain,fires,negative\nRain,Fires ,(-)"),
        ("project.json", json.dumps(KUMU_PROJECT)),
        ("yed.graphml", YED),
        ("drawn.mm", MIND_MAP),
    ],
)
def test_maps_are_read_as_people_save_them(tmp_path, file, content):
    (tmp_path / file).write_text(content, "utf-8")
    assert shape(read_map(tmp_path / file)) == ({"rain", "fires"}, {("rain", "fires", -1)})


BOMB = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(9))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("map.csv", "cause,effect,sign\nrain,fires,sideways", "Line 2 of map.csv: 'sideways' is no sign"),
        ("map.csv", "cause,effect\nrain,", "Line 2 of map.csv: A phrase is empty"),
        ("map.csv", "cause,effect\n", "no arrows"),
        ("map.csv", "".join(f"a{at},b{at}\n" for at in range(300)), "limit of 500 factors"),
        ("map.json", "[1]", "neither Kumu's"),
        ("map.json", '{"connections": [{"from": "a"}]}', "damaged"),
        ("map.json", "[" * 100_000, "damaged"),
        ("map.mmp", "<?xml version='1.0'?><mentalmodeler/>", "older XML"),
        ("map.mm", f'<!DOCTYPE map [<!ENTITY e0 "lol">{BOMB}]><map><node TEXT="&e9;"/></map>', "damaged"),
        ("map.graphml", "<graphml><graph>", "damaged"),
        ("map.pdf", "", "no map that knockon reads"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_map_gets_one_sentence(tmp_path, file, content, message):
    (tmp_path / file).write_text(content)
    with pytest.raises(KnockonError, match=message):
        read_map(tmp_path / file)


def test_every_format_is_in_the_manual_and_the_help(cli):
    manual, helped = (Path(__file__).parents[1] / "docs/formats.md").read_text(), cli("export", "--help").stdout
    for name, format in FORMATS.items():
        assert all(f"`{word}`" in manual for word in (name, *format.extensions))
        assert name.partition("-")[0] in helped
