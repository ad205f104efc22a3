"""Maps over HTTP: drawn, changed, downloaded, drafted and audited."""

import json
import tempfile

import pytest
import requests

from knockon.ontology.plain import to_json


@pytest.fixture(scope="module")
def graph(build_graph):
    links = ["Drought caused crop failures.", "Crop failures caused famine.", "Famine caused migration."]
    return build_graph(*links, "Irrigation prevents crop failures.", thorough=True)


@pytest.fixture(scope="module")
def url(serve, graph):
    return serve(graph)


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ({}, {"drought", "crop failures"}),
        ({"expand": "crop failures"}, {"drought", "crop failures", "famine", "irrigation"}),
        ({"expand": ["crop failures", "famine"], "hide": "famine"}, {"drought", "crop failures", "irrigation"}),
        ({"expand": "migration", "hide": "nothing"}, {"drought", "crop failures"}),
        ({"hide": ["drought", "crop failures"]}, set()),
    ],
)
def test_expanding_and_hiding(url, changes, names):
    chart = requests.get(url + "export", {"phrase": "drought", "hops": 1} | changes).json()
    assert sorted(node["name"] for node in chart["nodes"]) == sorted(names)
    assert {arrow[end] for arrow in chart["arrows"] for end in ("cause", "effect")} == names
    assert chart["svg"].count('class="node"') == len(names)


def test_every_format_downloads_as_python_writes_it(url, graph, tmp_path):
    for format in requests.get(url + "formats").json():
        file = tmp_path / f"map{format['extension']}"
        notes = graph.export("famine", output=file, format=format["name"]).notes
        response = requests.get(url + "export", {"phrase": "famine", "format": format["name"]})
        assert response.content == file.read_bytes(), format
        assert response.headers["Content-Disposition"] == f'attachment; filename="{file.name}"'
        assert set(json.loads(response.headers["Knockon-Notes"])) <= set(notes)


def test_whatif_on_the_graph_on_a_changed_map_and_on_an_upload(url, graph):
    def moves(response):
        return {effect["name"]: effect["direction"] for effect in response.json()["effects"]}

    assert requests.get(url + "whatif?shock=drought").json() == json.loads(to_json(graph.whatif("drought")))
    changed = requests.get(url + "export/whatif?phrase=crop failures&hide=migration&shock=more irrigation")
    assert moves(changed) == {"crop failures": "down", "famine": "down"}
    assert moves(requests.post(url + "whatif?shock=less rain", data="rain,fires,-")) == {"fires": "up"}


def test_a_draft_can_be_audited(url):
    factors = "drought\ncrop failures\nirrigation"
    assert len(requests.post(url + "map", data=factors).json()["arrows"]) == 2
    drafted = requests.post(url + "map?format=graphml", data=factors).content
    findings = requests.post(url + "audit?type=graphml", data=drafted).json()["findings"]
    assert [finding["status"] for finding in findings] == ["supported"] * 2
    assert "reversed" in requests.post(url + "audit?format=html", data="crop failures,drought,+").text


@pytest.mark.parametrize("route", ["audit", "map"])
@pytest.mark.parametrize("kind", ["csv", "xlsx", "json", "graphml", "../map.csv"])
def test_a_body_is_never_a_path_and_an_error_holds_none(url, tmp_path, route, kind):
    (tmp_path / "map.csv").write_text("drought,famine,+\nfamine,migration,+\n")
    response = requests.post(url + route, params={"type": kind}, data=str(tmp_path / "map.csv"))
    assert response.status_code == 400
    assert tempfile.gettempdir() not in response.text
