"""Independent readers of each format. Each gives the node names, and the arrows as (cause, effect, sign)."""

import csv
import html
import json
import re
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
import rdflib

SVG = "{http://www.w3.org/2000/svg}"
KO = rdflib.Namespace("urn:knockon:schema#")


def needs(module):
    return pytest.importorskip(module, reason=f"needs {module}: make test EXTRAS=dev,readers")


def of_networkx(graph):
    assert graph.is_directed()
    return set(graph), {(cause, effect, data["sign"]) for cause, effect, data in graph.edges(data=True)}


def from_arrows(arrows):
    return {name for arrow in arrows for name in arrow[:2]}, arrows


def as_shown(cell):
    """A spreadsheet takes a leading apostrophe to mean text."""
    assert not cell.startswith(("=", "+", "-", "@"))
    return cell.removeprefix("'") if re.match(r"'+[=+\-@<]", cell) else cell


def edge_list(path):
    with path.open(encoding="utf-8", newline="") as file:
        return from_arrows(
            {(as_shown(r["cause"]), as_shown(r["effect"]), int(r["sign"])) for r in csv.DictReader(file)}
        )


def fuzzy_matrix(path):
    cells = np.loadtxt(path, object, delimiter=",", quotechar='"', comments=None, encoding="utf-8")
    names, matrix = [as_shown(name) for name in cells[0, 1:]], cells[1:, 1:].astype(float)
    assert list(cells[1:, 0]) == list(cells[0, 1:])
    assert np.abs(matrix).max() <= 1
    return set(names), {(names[row], names[at], int(np.sign(matrix[row, at]))) for row, at in np.argwhere(matrix)}


def kumu(path):
    project, signs = json.loads(path.read_bytes()), {"same": 1, "opposite": -1, None: 0}
    arrows = {(link["from"], link["to"], signs[link.get("type")]) for link in project["connections"]}
    return {element["label"] for element in project["elements"]}, arrows


def mental_modeler(path):
    assert b"<?xml" not in path.read_bytes()
    concepts = json.loads(path.read_bytes())["concepts"]
    names = {concept["id"]: concept["name"] for concept in concepts}
    links = [(concept["name"], link) for concept in concepts for link in concept["relationships"]]
    return set(names.values()), {(name, names[to["id"]], int(np.sign(float(to["influence"])))) for name, to in links}


def causenet(path):
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    ends = [record["causal_relation"] for record in records]
    return from_arrows({(end["cause"]["concept"], end["effect"]["concept"], 1) for end in ends})


def triples(path):
    graph = rdflib.Graph().parse(path)
    names = {one: str(graph.value(one, rdflib.SKOS.prefLabel)) for one in graph.subjects(rdflib.RDF.type, KO.Concept)}
    return set(names.values()), {
        (names[graph.value(edge, KO.start)], names[graph.value(edge, KO.finish)], int(graph.value(edge, KO.sign)))
        for edge in graph.subjects(rdflib.RDF.type, KO.Influences)
    }


def picture(text):
    groups = list(ElementTree.fromstring(text).iter(f"{SVG}g"))
    arrows = [group.attrib for group in groups if group.get("class") == "arrow"]
    names = {group.get("data-name") for group in groups if group.get("class") == "node"}
    return names, {(arrow["data-cause"], arrow["data-effect"], int(arrow["data-sign"])) for arrow in arrows}


def web_page(path):
    return picture(re.search("<svg.*</svg>", path.read_text("utf-8"), re.DOTALL)[0])


def mermaid(path):
    text, signs = path.read_text("utf-8"), {"+": 1, "−": -1, "?": 0}

    def shown(label):
        return html.unescape(re.sub(r"#(\d+);", r"&#\1;", label))

    names = {key: shown(label) for key, label in re.findall(r'^ +(n\d+)\["([^"<>&|`]*)"\]', text, re.MULTILINE)}
    links = re.findall(r'^ +(n\d+) -[-.]+>\|"([^"|]*)"\| (n\d+)$', text, re.MULTILINE)
    return set(names.values()), {
        (names[cause], names[effect], signs[shown(label)[0]]) for cause, label, effect in links
    }


def dagitty(path):
    model = needs("pgmpy.base").DAG.from_dagitty(string=path.read_text("utf-8"))
    stated = re.findall(r'^"(.*)" -> "(.*)"$', path.read_text("utf-8"), re.MULTILINE)  # pgmpy makes up a missing beta
    betas = {
        (cause, cpd.variable): beta
        for cpd in model.cpds
        for cause, beta in zip(cpd.evidence, cpd.beta[1:], strict=True)
    }
    return set(model.nodes), {(*ends, 0 if ends in stated else int(np.sign(betas[ends]))) for ends in model.edges}


def gml(path):
    graph = networkx.read_gml(path)
    assert networkx.is_directed_acyclic_graph(graph)
    return of_networkx(graph)


def freemind(path):
    top = needs("freeplane").Mindmap(str(path)).rootnode
    nodes, waiting = [], list(top.children)
    while waiting:
        nodes.append(waiting.pop())
        waiting += nodes[-1].children
    signs, arrows = {"raises": 1, "lowers": -1, "affects": 0}, set()
    for node in nodes:
        stated = {one.get("VALUE"): signs[one.get("NAME").split()[0]] for one in node._node.findall("attribute")}
        for other in [*node.children, *node.arrowlinks]:
            arrows.add((as_shown(node.plaintext), as_shown(other.plaintext), stated[other.plaintext]))
    return {as_shown(node.plaintext) for node in nodes}, arrows


def system_dynamics(path):
    """Names as these programs compare them. Two readers must agree."""
    signs = {"+": 1, "-": -1, "?": 0}
    model = needs("simlin").load(path)
    arrows = {(loosely(link.from_var), loosely(link.to_var), signs[str(link.polarity)]) for link in model.get_links()}
    translated = (needs("pysd").read_vensim if path.suffix == ".mdl" else needs("pysd").read_xmile)(
        path, initialize=False
    )
    controls = {"time", "initial_time", "final_time", "time_step", "saveper"}
    names = {loosely(name) for name in translated.namespace} - controls
    assert names == {loosely(name) for name in model.get_var_names()} - controls
    return names, arrows


def loosely(name):
    return re.sub(r"[\s_]+", "_", name.strip('"')).lower()


READERS = {
    "html": web_page,
    "svg": lambda path: picture(path.read_bytes()),
    "mermaid": mermaid,
    "kumu": kumu,
    "vensim": system_dynamics,
    "xmile": system_dynamics,
    "mental-modeler": mental_modeler,
    "fcm": fuzzy_matrix,
    "freemind": freemind,
    "graphml": lambda path: of_networkx(networkx.read_graphml(path)),
    "gexf": lambda path: of_networkx(networkx.read_gexf(path)),
    "cytoscape": lambda path: of_networkx(networkx.cytoscape_graph(json.loads(path.read_bytes()))),
    "dagitty": dagitty,
    "gml": gml,
    "causenet": causenet,
    "csv": edge_list,
    "turtle": triples,
    "ntriples": triples,
}
