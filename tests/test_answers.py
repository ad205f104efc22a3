import datetime
import random

import pytest

from knockon import UsageError


@pytest.fixture(scope="module")
def one_sentence(build_graph):
    return build_graph("The drought caused crop failures.")


@pytest.fixture(scope="module")
def claims(build_graph):
    return build_graph(
        "Tariffs reduced imports.",
        "Falling oil prices led to layoffs.",
        "The vaccine did not cause autism.",
        "Higher interest rates have not yet reduced inflation.",
        "Soil acidity affects crop yields.",
        "Obesity causes type 2 diabetes.",
        "Smoking causes lung cancer.",
        "The price war caused bankruptcies.",
        "Deflation caused debt defaults.",
        "Conflict caused food insecurity.",
        "Subsidies cause smuggling.",
        "The subsidies have led to smuggling.",
        "Subsidies did not cause smuggling.",
        "The heat wave had no effect on wheat exports.",
        "Sunspots caused the recession.",
        "The brochure lists volcanoes and tourism on separate pages.",
    )


@pytest.fixture(scope="module")
def chain(build_graph):
    return build_graph(
        {"text": "Heavy rain caused flooding.", "date": "2020-05-01", "country": "Kenya"},
        {"text": "Floods led to road closures.", "date": "2021-05-01", "country": "Kenya"},
        {"text": "Road closures reduced food deliveries.", "date": "2022-05-01", "country": "Peru"},
        {"text": "Lower food deliveries caused hunger.", "country": "Peru"},
        "Earthquakes cause problems. Problems cause divorce.",
        "Humidity affects corrosion. Corrosion causes leaks.",
    )


@pytest.mark.parametrize(
    ("cause", "effect", "verdict"),
    [
        ("drought", "crop failure", "yes"),
        ("droughts", "failed crops", "yes"),
        ("DROUGHT", "  Crop  Failures ", "yes"),
        ("crop failure", "drought", "unknown"),
        ("drought", "computer viruses", "unknown"),
        ("drought", "drought", "unknown"),
        ("干旱", "作物", "unknown"),
    ],
)
def test_a_graph_of_one_sentence(one_sentence, cause, effect, verdict):
    answer = one_sentence.ask(cause, effect)
    assert answer.verdict == verdict
    assert [quote.sentence for quote in answer.evidence] == ["The drought caused crop failures."] * (verdict == "yes")


@pytest.mark.parametrize(
    ("cause", "effect", "verdict", "mirrored"),
    [
        ("higher tariffs", "fewer imports", "yes", False),
        ("higher tariffs", "more imports", "no", False),
        ("lower tariffs", "more imports", "yes", True),
        ("lower tariffs", "fewer imports", "unknown", False),  # mirrored evidence is never a ground for no
        ("higher oil prices", "fewer layoffs", "yes", True),
        ("the price of oil fell", "layoffs", "yes", False),
        ("vaccines", "autism", "no", False),
        ("vaccines", "less autism", "unknown", False),  # a denial never flips a sign
        ("higher interest rates", "lower inflation", "unknown", False),  # a lag
        ("heat waves", "lower wheat exports", "no", False),
        ("soil acidity", "lower crop yields", "unknown", False),
        ("tariffs", "fewer exports", "unknown", False),
        ("obesity", "type 1 diabetes", "unknown", False),
        ("obesity", "diabetes", "yes", False),
        ("smoking", "cancer", "yes", False),
        ("smoking", "skin cancer", "unknown", False),
        ("inflation", "debt defaults", "unknown", False),
        ("conflict", "food access", "unknown", False),
        ("conflict", "food security", "unknown", False),
        ("sunspots", "recession", "yes", False),  # however unlikely, the documents say so
    ],
)
def test_signs_stances_and_near_misses(claims, cause, effect, verdict, mirrored):
    answer = claims.ask(cause, effect)
    assert (answer.verdict, answer.mirrored) == (verdict, mirrored)
    assert answer.summary.lower().startswith(verdict)
    assert ("mirrored" in answer.summary) == mirrored
    assert verdict != "no" or answer.against


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("The sanctions have still not led to bank failures.", "unknown"),
        ("So far, the sanctions have not led to bank failures.", "unknown"),
        ("The sanctions have not led to bank failures, for now.", "unknown"),
        ("The sanctions did not cause the bank failures, the worst to date.", "no"),
        ("Prices have not yet moved, but the sanctions did not cause bank failures.", "no"),
        ("Yet the sanctions did not cause bank failures.", "no"),
    ],
)
def test_only_a_lag_in_the_denials_own_clause_spares_a_no(build_graph, sentence, verdict):
    answer = build_graph(sentence).ask("sanctions", "bank failures")
    assert answer.verdict == verdict
    assert [quote.stance for quote in answer.against] == ["denied"] * (verdict == "no")


def test_a_contested_yes_cites_both_sides(claims):
    answer = claims.ask("subsidies", "smuggling")
    assert (answer.verdict, answer.contested, answer.count, answer.sources, answer.c_score) == ("yes", True, 2, 2, 3)
    assert [quote.stance for quote in answer.against] == ["denied"]


def test_unknown_shows_what_the_documents_do_say(claims):
    assert [quote.sentence for quote in claims.ask("lung cancer", "smoking").reverse] == ["Smoking causes lung cancer."]
    assert [quote.relation for quote in claims.ask("soil acidity", "crop yields").undirected] == ["affects"]
    (passage,) = claims.ask("a volcano", "tourism").passages
    assert passage.text == "The brochure lists volcanoes and tourism on separate pages."


def test_scores_rank_stated_links_above_others(claims):
    stated = claims.ask("smoking", "lung cancer").score
    for pair in (("lung cancer", "smoking"), ("smoking", "less lung cancer"), ("smoking", "imports")):
        assert 0 <= claims.ask(*pair).score < stated <= 1


@pytest.mark.parametrize(
    ("question", "phrases"),
    [
        ("Could drought cause food riots?", ("drought", "food riots")),
        ("does smoking lead to lung cancer", ("smoking", "lung cancer")),
        ("Can tax cuts boost fuel prices?", ("tax cuts", "fuel prices")),
        ("Could an increase in tariffs result in fewer imports?", ("an increase in tariffs", "fewer imports")),
        ("Do tariffs reduce imports?", ("tariffs", "less imports")),
        ("Is lung cancer caused by smoking?", ("smoking", "lung cancer")),
        ("Could the recession have been caused by sunspots?", ("sunspots", "the recession")),
        ("drought -> famine", ("drought", "famine")),
        ("Could an increase in wheat prices spark riots?", ("an increase in wheat prices", "riots")),
        ("Could higher fuel subsidies increase congestion?", ("higher fuel subsidies", "congestion")),
        ("Could rising fuel costs hurt airlines?", ("rising fuel costs", "less airlines")),
        ("Could diesel fuel costs raise fares?", ("diesel fuel costs", "fares")),
        ("Could a rate cut boost growth?", ("a rate cut", "growth")),
        ("Could storm damage raise premiums?", ("storm damage", "premiums")),
        ("Could a speed limit cut accidents?", ("a speed limit", "less accidents")),
        ("Could tariffs increase fuel prices?", ("tariffs", "fuel prices")),
        ("Could wage rises fuel inflation?", ("wage rises", "inflation")),
        ("Could hail cause damage claims?", ("hail", "damage claims")),
        ("Could storms increase damage claims?", ("storms", "damage claims")),
        ("Doesn't smoking cause cancer?", ("smoking", "cancer")),
        ("Can't smoking cause cancer?", ("smoking", "cancer")),
    ],
)
def test_a_whole_question_is_its_two_phrases(claims, question, phrases):
    assert claims.ask(question) == claims.ask(*phrases)


@pytest.mark.parametrize("question", [("", "imports"), ("tariffs", " ? "), ("drought",), ("x" * 2000, "imports")])
def test_a_question_that_cannot_be_read_is_refused(claims, question):
    with pytest.raises(UsageError):
        claims.ask(*question)


@pytest.mark.parametrize("question", ["What causes famine?", "what does drought lead to", "Drought causes what?"])
def test_an_open_question_is_sent_to_causes_or_effects(claims, question):
    with pytest.raises(UsageError, match="causes PHRASE"):
        claims.ask(question)


@pytest.fixture(scope="module")
def reworded(build_graph):
    return build_graph(
        "Rising air pollution caused lung ailments.",
        "The drought raised wheat prices.",
        "Ultraviolet radiation causes skin cancer.",
        "Mosquito bites cause Zika infection.",
        "Diarrhoea causes dehydration.",
        "Sanctions reduced oil exports.",
        "Deforestation causes soil erosion.",
        "Debt raises divorce rates.",
        "Storms cause primary school closures.",
        "Obesity causes type 2 diabetes.",
        "Umbrellas cause rain.",
        "Free school meals reduce malnutrition.",
    )


@pytest.mark.parametrize(
    ("cause", "effect", "verdict"),
    [
        ("air pollution", "respiratory disease", "yes"),
        ("reforestation", "soil erosion", "unknown"),
        ("drought", "higher house prices", "unknown"),
        ("debt", "higher marriage rates", "unknown"),
        ("storms", "secondary school closures", "unknown"),
        ("obesity", "type II diabetes", "yes"),
        ("umbrellas", "rain", "yes"),
        ("free school meals", "less malnutrition", "yes"),
        ("asbestos", "skin cancer", "unknown"),
        ("mosquito bites", "dengue fever", "unknown"),
        ("diarrhoea", "better hydration", "unknown"),
        ("sanctions", "lower gas exports", "unknown"),
    ],
)
def test_other_words_for_a_thing_are_cited_and_its_siblings_are_not(reworded, cause, effect, verdict):
    answer = reworded.ask(cause, effect)
    assert (answer.verdict, bool(answer.evidence)) == (verdict, verdict == "yes")


def test_a_chain_gives_an_indirect_yes_with_each_step_cited(chain):
    answer = chain.ask("heavy rain", "road closures")
    assert (answer.verdict, answer.indirect, answer.count, answer.path_count) == ("yes", True, 0, 1)
    assert "indirectly" in answer.summary
    assert [step.evidence.document for step in answer.paths[0].steps] == ["d0", "d1"]
    assert chain.ask("heavy rain", "road closures", hops=1).verdict == "unknown"
    assert chain.ask("road closures", "heavy rain").verdict == "unknown"


def test_signs_multiply_along_a_chain(chain):
    assert chain.ask("flooding", "fewer food deliveries").verdict == "yes"
    assert chain.ask("flooding", "more food deliveries").verdict == "unknown"
    assert chain.ask("heavy rain", "hunger", hops=3).verdict == "unknown"
    answer = chain.ask("heavy rain", "hunger", hops=4)
    assert (answer.verdict, answer.mirrored) == ("yes", False)
    assert [(step.sign, step.trend) for step in answer.paths[0].steps] == [(1, 1), (1, 1), (-1, -1), (-1, 1)]


@pytest.mark.parametrize("pair", [("earthquakes", "divorce"), ("humidity", "leaks")])
def test_no_chain_goes_through_a_vague_hub_or_an_unsigned_step(chain, pair):
    assert chain.paths(*pair).paths == ()


@pytest.mark.parametrize(
    ("limits", "verdict", "undated"),
    [
        ({"since": "2021"}, "yes", 3),
        ({"since": "2021-06"}, "unknown", 3),
        ({"until": datetime.date(2022, 4, 30)}, "unknown", 3),
        ({"until": "2022-05"}, "yes", 3),
        ({"where": {"country": "kenya"}}, "unknown", 0),
        ({"where": ["Country=Kenya", "country=Peru"], "since": 2020}, "yes", 1),
    ],
)
def test_filters_hold_at_every_hop(chain, limits, verdict, undated):
    answer = chain.ask("flooding", "fewer food deliveries", **limits)
    assert (answer.verdict, answer.undated) == (verdict, undated)


@pytest.mark.parametrize(
    "limits", [{"since": "03/04/2020"}, {"since": 2022, "until": 2020}, {"where": ["county=Peru"]}, {"where": ["Peru"]}]
)
def test_a_wrong_filter_is_refused(chain, limits):
    with pytest.raises(UsageError):
        chain.effects("flooding", **limits)


def test_effects_and_causes_follow_hops(chain):
    effects = chain.effects("flooding", hops=3)
    assert [(line.name, line.trend, len(line.via)) for line in effects.lines] == [
        ("road closures", 1, 0),
        ("food deliveries", -1, 1),
        ("hunger", 1, 2),
    ]
    assert effects.matched.mentions == 2
    causes = chain.causes("hunger", hops=2).lines
    assert [(line.name, line.trend, line.mirrored) for line in causes] == [
        ("food deliveries", -1, False),
        ("road closures", 1, False),
    ]


def test_paraphrases_share_a_line_and_rivals_do_not(build_graph):
    graph = build_graph(
        "The embargo caused higher oil prices.",
        "The embargo led to a rise in the price of oil.",
        "The embargo raised crude oil prices.",
        "The embargo reduced imports.",
        "The embargo reduced exports.",
    )
    lines = graph.effects("embargo").lines
    assert (lines[0].sources, lines[0].sign, lines[0].paraphrases) == (3, 1, ("crude oil prices",))
    assert {(line.name, line.sign) for line in lines[1:]} == {("imports", -1), ("exports", -1)}


def test_every_verdict_is_cited_and_never_holds_both_ways(sample_graph):
    factors = [
        "drought",
        "crop failures",
        "food prices",
        "protests",
        "capital flight",
        "tariffs",
        "imports",
        "inflation",
        "interest rates",
    ]
    chance, verdicts = random.Random(3), set()
    for _ in range(60):
        cause, effect = chance.sample(factors, 2)
        more, less = (sample_graph.ask(cause, f"{word} {effect}", hops=1) for word in ("more", "less"))
        verdicts.add(more.verdict)
        assert not (more.verdict == less.verdict == "yes") or more.mirrored or less.mirrored
        assert (more.verdict == "yes") <= bool(more.evidence)
        assert (more.verdict == "no") <= bool(more.against)
    assert verdicts == {"yes", "no", "unknown"}


def test_example_questions_are_answered_yes(sample_graph):
    assert [sample_graph.ask(*pair).verdict for pair in sample_graph.examples(3)] == ["yes"] * 3


def test_a_graph_with_no_mentions_answers_unknown(build_graph):
    graph = build_graph("The committee met on Tuesday in the town hall.")
    assert (graph.ask("drought", "famine").verdict, graph.causes("famine").lines, graph.examples()) == (
        "unknown",
        (),
        [],
    )


def test_one_source_against_another_is_a_contested_yes(sample_graph):
    answer = sample_graph.ask("fuel subsidies", "smuggling")
    assert (answer.verdict, answer.contested) == ("yes", True)


def test_a_synonym_matches_and_a_figure_of_speech_does_not(build_graph):
    graph = build_graph("The recession caused joblessness.", "The price war caused bankruptcies.")
    assert graph.ask("recession", "unemployment").verdict == "yes"
    assert graph.ask("war", "bankruptcies").verdict == "unknown"
    assert graph.ask("price wars", "bankruptcies").verdict == "yes"


def test_a_passage_is_cited_from_the_earliest_copy_that_the_filters_allow(build_graph):
    text = "The violin lay on the tractor."
    graph = build_graph(*({"text": text, "date": f"{year}-01-01"} for year in (2024, 2020, 2022)))
    found = [graph.ask("a violin", "tractors", since=since).passages for since in (None, 2021, 2023, 2025)]
    assert [[passage.date.year for passage in passages] for passages in found] == [[2020], [2022], [2024], []]
