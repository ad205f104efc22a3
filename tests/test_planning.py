import math
import random
from pathlib import Path

import networkx
import pytest

from knockon import CausalGraph, KnockonError, UsageError

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="module")
def small(build_graph):
    return build_graph(
        {
            "text": "Drought causes crop failures. Crop failures cause famine. Famine causes migration.",
            "date": "2020-01-01",
        },
        {
            "text": "The drought caused crop failure. Drought causes problems. Irrigation prevents famine.",
            "date": "2021-01-01",
        },
        {"text": "Drought causes wildfires. Wildfires cause air pollution.", "date": "2024-01-01"},
        "Lower wages cause strikes. The museum has a collection of tapestries.",
        "Fuel subsidies cause smuggling.",
        "Smuggling is caused by fuel subsidies.",
        "Fuel subsidies do not cause smuggling.",
        "Tariffs do not cause unemployment.",
    )


def arrows(chart):
    return {(*arrow.ends, arrow.sign) for arrow in chart.arrows}


def names(chart):
    return {node.name.removesuffix("s") for node in chart.nodes}


@pytest.mark.parametrize(
    ("phrases", "options", "expected"),
    [
        (["drought"], {"hops": 1}, {"drought", "crop failure", "wildfire"}),
        (["drought"], {}, {"drought", "crop failure", "wildfire", "famine", "air pollution"}),
        (["drought"], {"max_nodes": 2}, {"drought", "crop failure"}),
        (["drought"], {"min_weight": 0.55}, {"drought", "crop failure"}),
        (["drought"], {"since": 2024}, {"drought", "wildfire", "air pollution"}),
        (["famine"], {"direction": "effects"}, {"famine", "migration"}),
        (["famine"], {"direction": "causes"}, {"famine", "crop failure", "irrigation", "drought"}),
        (["migration", "drought"], {"direction": "between"}, {"drought", "crop failure", "famine", "migration"}),
        (["tariffs"], {}, {"tariff"}),
    ],
)
def test_export_takes_the_map_asked_for(small, phrases, options, expected):
    chart = small.export(*phrases, **options)
    assert names(chart) == expected
    assert networkx.is_weakly_connected(chart.to_networkx())
    assert all(arrow.evidence for arrow in chart.arrows)


def test_export_merges_paraphrases_and_marks_what_is_contested(sample_graph, small):
    chart = sample_graph.export("contaminated water", hops=1, direction="effects")
    assert [node.name for node in chart.nodes if "cholera" in node.name] == ["cholera"]
    (arrow,) = small.export("smuggling").arrows
    assert arrow.contested
    assert [quote.stance for quote in arrow.against] == ["denied"]


@pytest.fixture(scope="module")
def wordy(build_graph):
    return build_graph(
        "The embargo caused kidney disease.",
        "The embargo led to kidney disease.",
        "The embargo caused kidney damage.",
        "The embargo caused chronic kidney disease.",
        "The embargo reduced GDP.",
        "The embargo weakened the dollar.",
        "The embargo raised costs.",
        "The embargo caused the ouster of President Marin.",
        "Hail causes floods. Floods cause landslides. Hail causes landslides.",
        "Floods are caused by hail. Landslides are caused by floods.",
    )


def test_a_small_map_has_its_best_named_factors_once_each(wordy):
    chart = wordy.export("embargo", max_nodes=4)
    assert {(arrow.effect, arrow.sign, arrow.sources) for arrow in chart.arrows} == {
        ("kidney disease", 1, 4),
        ("GDP", -1, 1),
        ("dollar strength", -1, 1),
    }
    assert {"costs", "ouster of President Marin"} < {node.name for node in wordy.export("embargo").nodes}


def test_more_hops_are_given_lines_of_their_own(sample_graph):
    assert [len(line.via) for line in sample_graph.effects("drought", hops=2, limit=2).lines] == [0, 1]


def test_the_draft_does_not_repeat_a_chain_on_one_sentence(wordy):
    chart = wordy.map(["hail", "floods", "landslides"])
    assert arrows(chart) == {("hail", "floods", 1), ("floods", "landslides", 1)}
    assert "hail → landslides, through floods" in " ".join(chart.notes)


@pytest.mark.parametrize(
    ("factor", "readings"),
    [
        ("Rising food and oil prices", {(1, "food prices"), (1, "oil prices")}),
        ("Lower exports and imports", {(-1, "exports"), (-1, "imports")}),
        ("Exports and imports fall", {(-1, "exports"), (-1, "imports")}),
        ("Lower exports and inflation", {(-1, "exports"), (0, "inflation")}),
        ("Tariffs and job losses", {(0, "tariffs")}),
        ("Disasters (e.g. drought, cholera)", {(0, "drought"), (0, "cholera")}),
        ("Fewer home sales due to drought", {(-1, "home sales")}),
        ("Prolonged drought across key growing regions", {(0, "drought")}),
        ("The central bank cuts interest rates aggressively", {(-1, "interest rates")}),
        ("Downward pressure on exports", {(-1, "exports")}),
    ],
)
def test_a_compound_factor_is_read_in_parts(sample_graph, factor, readings):
    matched = sample_graph.map([factor, "protests"]).matched
    assert {(read.trend, read.concept) for read in matched if read.phrase == factor} == readings


def test_compound_factors_are_audited_and_shocked_by_their_parts(small):
    cause, effect = "Heat waves and prolonged drought in the south", "Less air pollution and fewer wildfires"
    (finding,) = small.audit([(cause, effect)]).findings
    assert finding.status == "contradicted"
    assert "“drought” and “wildfires”" in finding.summary
    (moved,) = small.whatif("less drought", map=[(cause, effect, "-")]).effects
    assert (moved.name, moved.direction) == (effect, "up")


def test_the_draft_recovers_the_samples_chains_and_loops(sample_graph):
    chains = [
        ["drought", "crop failures", "higher food prices", "protests", "port closures", "lower exports"],
        ["protests", "capital flight", "weaker currency", "higher food prices"],
        ["higher oil prices", "inflation", "higher interest rates", "fewer home sales"],
    ]
    written = {(*ends, 1) for chain in chains for ends in networkx.utils.pairwise(chain)}
    assert arrows(sample_graph.map(EXAMPLES / "factors.csv")) == written | {("higher interest rates", "inflation", -1)}


@pytest.mark.parametrize(
    ("factors", "options", "expected"),
    [
        (["Drought", "drought", "fewer wildfires"], {}, {("Drought", "fewer wildfires", -1)}),
        (["drought", "more wildfires", "fewer wildfires"], {}, {("drought", "more wildfires", 1)}),
        (["drought", "famine"], {}, {("drought", "famine", 1)}),
        (["drought", "famine"], {"hops": 1}, set()),
        (["drought", "crop failures", "famine"], {}, {("drought", "crop failures", 1), ("crop failures", "famine", 1)}),
        (["lower wages", "strikes"], {}, {("lower wages", "strikes", 1)}),
        (["higher wages", "strikes"], {}, set()),
        (["tariffs", "unemployment"], {}, set()),
        (["drought", "wildfires"], {"until": 2021}, set()),
    ],
)
def test_the_draft_draws_only_what_is_supported(small, factors, options, expected):
    assert arrows(small.map(factors, **options)) == expected


def test_the_draft_says_what_it_left_out(small):
    notes = " ".join(small.map(["higher wages", "strikes", "solar flares"]).notes)
    assert "higher wages → strikes" in notes
    assert "solar flares" in notes


def test_unknown_phrases_give_empty_results(small):
    assert not small.map(["solar flares", "comets"]).arrows
    found = small.whatif("solar flares")
    assert not found.effects
    assert not found.matched[0].matches


def test_the_audit_catches_the_planted_mistakes(sample_graph):
    audit = sample_graph.audit(EXAMPLES / "expert-map.csv")
    assert [one.status for one in audit.findings] == [*["supported"] * 7, "contradicted", "reversed", "no_evidence"]
    assert all(one.sections for one in audit.findings[:9])
    assert ("protests", "capital flight") in [arrow.ends for arrow in audit.missing_arrows]
    assert "food riots" in [factor.name for factor in audit.missing_factors]


@pytest.mark.parametrize(
    ("arrow", "status", "flag"),
    [
        (("irrigation", "famine", "-"), "supported", None),
        (("irrigation", "famine", "+"), "contradicted", None),
        (("irrigation", "famine"), "supported", None),
        (("irrigation", "more famine"), "contradicted", None),
        (("irrigation", "less famine", "+"), "supported", None),
        (("tariffs", "unemployment"), "contradicted", None),
        (("fuel subsidies", "smuggling"), "supported", "contested"),
        (("drought", "famine", "+"), "supported", "indirect"),
        (("wages", "strikes", "-"), "supported", "mirrored"),
        (("wages", "strikes", "+"), "no_evidence", None),
        (("famine", "irrigation", "+"), "reversed", None),
        (("tapestries", "famine"), "no_evidence", None),
        (("solar flares", "famine"), "not_covered", None),
    ],
)
def test_each_arrow_gets_its_status(small, arrow, status, flag):
    (finding,) = small.audit([arrow]).findings
    assert finding.status == status
    assert {name for name in ("contested", "indirect", "mirrored") if getattr(finding, name)} == {flag} - {None}


def test_a_factor_outside_the_filters_is_not_covered(small):
    assert small.audit([("drought", "wildfires")], until=2021).findings[0].status == "not_covered"


@pytest.mark.parametrize("extension", [None, ".csv", ".json", ".graphml", ".mm", ".mmp"])
def test_a_shock_spreads_alike_on_the_graph_and_on_a_saved_map(sample_graph, tmp_path, extension):
    saved = extension and tmp_path / f"map{extension}"
    sample_graph.export("oil prices", hops=4, output=saved)
    found = (CausalGraph(tmp_path / "none") if saved else sample_graph).whatif("a rise in the price of oil", map=saved)
    effects = {effect.name: effect for effect in found.effects}
    assert [effects[name].direction for name in ("inflation", "interest rates", "home sales")] == ["up", "up", "down"]
    assert effects["inflation"].strength > effects["home sales"].strength
    assert ["“" in push.quote for push in effects["home sales"].route] == [True] * 3
    assert ("balancing", {"inflation", "interest rates"}) in [(loop.kind, set(loop.nodes)) for loop in found.loops]


def test_a_shock_the_other_way_is_mirrored_and_weaker(small):
    rising, falling = (small.whatif(shock).effects[0] for shock in ("drought", "less drought"))
    assert (rising.direction, falling.direction) == ("up", "down")
    assert (rising.route[0].mirrored, falling.route[0].mirrored) == (False, True)
    assert falling.strength < rising.strength


def test_opposed_shocks_have_a_mixed_effect(small):
    famine = next(one for one in small.whatif("crop failures", "irrigation").effects if one.name == "famine")
    assert famine.direction == "mixed"
    assert {famine.route[-1].trend, famine.opposite_route[-1].trend} == {1, -1}


def test_a_factor_that_states_a_trend_moves_as_named():
    found = CausalGraph().whatif("lower interest rates", map=[("higher interest rates", "fewer home sales")])
    assert [(effect.name, effect.direction) for effect in found.effects] == [("fewer home sales", "down")]


@pytest.mark.parametrize("seed", range(10))
def test_routes_and_loops_agree_with_networkx(seed):
    chance, factors = random.Random(seed), ["rain", "wheat", "copper", "tourism", "cholera", "wages", "rent"]
    graph = networkx.relabel_nodes(networkx.gnm_random_graph(7, 11, seed, directed=True), dict(enumerate(factors)))
    signs = {ends: chance.choice([1, -1]) for ends in graph.edges}
    start = next(iter(signs))[0]
    found = CausalGraph().whatif(start, map=[(*ends, sign) for ends, sign in signs.items()], hops=7)
    assert {effect.name for effect in found.effects} == networkx.descendants(graph, start)
    for effect in found.effects:
        assert effect.route[-1].trend == math.prod(signs[push.cause, push.effect] for push in effect.route)
    assert bool(found.loops) != networkx.is_directed_acyclic_graph(
        graph.subgraph({start, *networkx.descendants(graph, start)})
    )
    for loop in found.loops:
        sign = math.prod(signs[ends] for ends in networkx.utils.pairwise(loop.nodes, cyclic=True))
        assert loop.kind == ("reinforcing" if sign > 0 else "balancing")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda graph: graph.export("solar flares"), KnockonError, "No concept in the graph matches"),
        (lambda graph: graph.export("drought", output="map.docx"), UsageError, "Name a format"),
        (lambda graph: graph.export("drought", output="no/such/map.svg"), KnockonError, "no folder"),
        (lambda graph: graph.export("drought", direction="between"), UsageError, "needs two"),
        (lambda graph: graph.export("drought", direction="up"), UsageError, "must be one of"),
        (lambda graph: graph.export("drought", max_nodes=501), UsageError, "from 1 to 500"),
        (lambda graph: graph.map(["drought"]), UsageError, "at least two"),
        (lambda graph: graph.map("factors.csv", output="factors.csv"), UsageError, "being read"),
        (lambda graph: graph.audit([("drought",)]), UsageError, "An arrow is"),
        (lambda graph: graph.audit("absent.csv"), KnockonError, "cannot be opened"),
        (lambda graph: graph.whatif(), UsageError, "from 1 to 20 phrases"),
        (lambda graph: graph.whatif("a", map=[("a", "b")], since=2020), UsageError, "no documents to filter"),
    ],
)
def test_a_wrong_call_gets_one_sentence(small, call, error, message):
    with pytest.raises(error, match=message):
        call(small)


def test_a_weight_of_nothing_switches_an_arrow_off_and_a_tiny_one_stays_tiny():
    arrows = [("drought", "famine", "+", 0), ("drought", "fires", "+", 1e-9)]
    arrows += [("drought", "dust", "+", 0), ("drought", "dust", "+")]
    assert [effect.name for effect in CausalGraph().whatif("drought", map=arrows).effects] == ["dust", "fires"]


def test_the_commands_take_a_draft_through_audit_and_whatif(sample_graph, cli, tmp_path):
    graph, draft = ("-g", sample_graph.location.folder), tmp_path / "draft.graphml"
    assert cli("map", EXAMPLES / "factors.csv", "-o", draft, *graph).stdout.startswith("Read “drought” as")
    records = cli("audit", draft, "--json", "-o", tmp_path / "audit.html", *graph).records
    assert [record["status"] for record in records if not record.get("new_factor")] == ["supported"] * 12
    assert (tmp_path / "audit.html").read_text().count('data-status="supported"') == 12
    shown = cli("whatif", "drought", "--map", draft).stdout
    assert all(word in shown for word in ("qualitative", "↑ protests", "reinforcing"))
    printed = cli("export", "inflation", "--format", "dagitty", *graph)
    assert printed.stdout.startswith("dag {")
    assert "to break loops" in printed.stderr


def test_neo4j_gives_the_same_plans(sample_graph, pushed):
    def plans(graph):
        charts = graph.export("drought", "protests"), graph.export(since=2024), graph.map(EXAMPLES / "factors.csv")
        return (
            [{(*arrow.ends, arrow.sign, arrow.sources) for arrow in chart.arrows} for chart in charts],
            [finding.status for finding in graph.audit(EXAMPLES / "expert-map.csv").findings],
            {(effect.name, effect.direction) for effect in graph.whatif("drought").effects},
            graph.audit([("Heat and prolonged drought in the south", "Fewer exports and crop failures")]).rows(),
            {(line.name, line.weight) for line in graph.causes("protests", hops=2).lines},
        )

    assert plans(pushed(sample_graph)) == plans(sample_graph)
