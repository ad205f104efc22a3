import random

import pytest

from knockon.ontology.concepts import base_form, is_trend_word, is_vague, meaning, names_something, phrase_text

READINGS = [
    # adjectives, nouns and clauses
    ("Higher oil prices", 1, "oil prices"),
    ("a rise in the oil price", 1, "oil price"),
    ("a 20% price increase", 1, "price"),
    ("small business growth", 1, "small business"),
    ("lifting of sanctions", -1, "sanctions"),
    ("prices stopped rising", -1, "prices"),
    ("wage growth", 1, "wage"),
    ("favorable mortgage rates", -1, "mortgage rates"),
    ("favorable mortgage lending", 1, "mortgage lending"),
    ("lower-than-expected earnings", -1, "earnings"),
    ("sales fell sharply", -1, "sales"),
    ("prices to rise", 1, "prices"),
    ("rents from rising", 1, "rents"),
    ("demand for housing was weak", -1, "demand for housing"),
    ("demand for copper increases", 1, "demand for copper"),
    ("orders have continued to pick up", 1, "orders"),
    ("exports saw a sharp decline", -1, "exports"),
    ("the cartel cuts output", -1, "cartel output"),
    ("sales fell by 5% in Asia", -1, "sales in asia"),
    ("economic slowdown", -1, "economy"),
    ("crops failed", 0, "crops failed"),
    # negation and want
    ("no rain", -1, "rain"),
    ("prices did not rise", -1, "prices"),
    ("prices didn’t fall", 1, "prices"),
    ("output failed to grow", -1, "output"),
    ("lack of sleep", -1, "sleep"),
    ("vitamin A deficiency", -1, "vitamin a"),
    ("inability to borrow", -1, "borrow"),
    # moves multiply, unless they are one move
    ("slower decline in prices", 1, "prices"),
    ("ever-larger deficits", 1, "deficits"),
    ("an adverse shock to wages", -1, "wages"),
    ("improvements to roads", 1, "roads"),
    ("lack of experience", -1, "experience"),
    ("slow decline in prices", -1, "prices"),
    ("small increase in prices", 1, "prices"),
    ("no increase in wages", -1, "wages"),
    ("fewer job losses", 1, "job"),
    ("yields fell to record lows", -1, "yields"),
    ("shares declined lower", -1, "shares"),
    ("weak sales fell further", -1, "sales"),
    # the thing decides
    ("worsening drought", 1, "drought"),
    ("worsening yields", -1, "yields"),
    ("worsening shortage of water", -1, "water"),
    ("unemployment improved", -1, "unemployment"),
    ("poor harvest", -1, "harvest"),
    ("tight credit", -1, "credit"),
    ("credit conditions eased", 1, "credit conditions"),
    ("inflation eased", -1, "inflation"),
    ("labour shortages eased", 1, "labour"),
    ("tighter lending standards", 1, "lending standards"),
    ("tight monetary policy", 1, "monetary policy"),
    ("loose monetary policy", -1, "monetary policy"),
    ("monetary easing", -1, "monetary policy"),
    ("prices collapsed", -1, "prices"),
    ("bridge collapse", 0, "bridge collapse"),
    ("drought conditions worsened", 1, "drought conditions"),
    ("tight labor market conditions", 1, "labor market conditions"),
    ("adverse demand shock", 1, "demand shock"),
    # loss and restraint
    ("squeezed margins", -1, "margins"),
    ("pensions wiped out", -1, "pensions"),
    ("destroyed villages", -1, "villages"),
    ("destruction of reefs", -1, "reefs"),
    ("queues disappear", -1, "queues"),
    ("reining in spending", -1, "spending"),
    ("repeal of the ban", -1, "ban"),
    ("downward pressure on wages", -1, "wages"),
    ("below-average snowfall", -1, "snowfall"),
    # words that move only one kind of thing
    ("cancelled flights", -1, "flights"),
    ("cancelled wedding", 0, "cancelled wedding"),
    ("the rains failed", -1, "rains"),
    ("hiring freeze", -1, "hiring"),
    ("talks broke down", -1, "talks"),
    ("collapse of the coalition", -1, "coalition"),
    ("end of the war", -1, "war"),
    ("end of the road", 0, "end of the road"),
    ("removal of subsidies", -1, "subsidies"),
    ("rating downgrade", -1, "rating"),
    ("pressure on profits", -1, "profits"),
    ("pressure on ministers", 0, "pressure on ministers"),
    ("damage to orchards", -1, "orchards"),
    ("looser capacity constraints", 1, "capacity"),
    ("quitting smoking", -1, "smoking"),
    ("melting glaciers", -1, "glaciers"),
    ("colder temperatures", -1, "temperatures"),
    ("cold drinks", 0, "cold drinks"),
    ("the economy contracted", -1, "economy"),
    ("contracting malaria", 0, "contracting malaria"),
    ("difficulty in hiring", -1, "hiring"),
    ("hard to find nurses", -1, "find nurses"),
    ("cheaper steel", -1, "steel prices"),
    ("dearer fuel", 1, "fuel prices"),
    ("cheaper fares", -1, "fares"),
    # the trend comes late
    ("land values down", -1, "land values"),
    ("stocks remain at low levels", -1, "stocks"),
    ("wages rose more slowly", -1, "wages"),
    ("people to eat less", -1, "people eat"),
    ("orders for tools, and for parts, fell", -1, "orders for tools, and for parts"),
    ("output, which was flat, fell", -1, "output, which was flat"),
    # a loss's cause or bearer is not what is lost
    ("investor losses", 0, "investor losses"),
    ("smaller flood losses", -1, "flood losses"),
    ("pandemic disruptions", 0, "pandemic disruptions"),
    ("power surge", 0, "power surge"),
    ("light pollution", 0, "light pollution"),
    # look-alikes, and trends under another head
    ("high school", 0, "high school"),
    ("heart failure", 0, "heart failure"),
    ("economic growth", 0, "economic growth"),
    ("slower economic growth", -1, "economic growth"),
    ("lower back pain", 0, "lower back pain"),
    ("Great Depression", 0, "great depression"),
    ("growth hormone", 0, "growth hormone"),
    ("weight loss surgery", 0, "weight loss surgery"),
    ("low income households", 0, "low income households"),
    ("fears of a decline in prices", 0, "fears of a decline in prices"),
    ("fears that prices will rise", 0, "fears that prices will rise"),
    ("efforts to cut costs", 0, "efforts to cut costs"),
    ("higher costs and lower sales", 0, "higher costs and lower sales"),
    # only trend words
    ("losses", 0, "losses"),
    ("fewer losses", -1, "losses"),
    ("slower growth", -1, "growth"),
    ("growth slowed", -1, "growth"),
    # filler
    ("recent severe flooding", 0, "flooding"),
    ("high levels of ozone", 1, "ozone"),
    ("large amounts of salt", 0, "salt"),
    ("rising sea levels", 1, "sea levels"),
    ("interest rates", 0, "interest rates"),
    ("occupational exposure", 0, "occupational exposure"),
    ("Prices Price pressures remained elevated", 1, "price pressures"),
]


@pytest.mark.parametrize(("phrase", "trend", "name"), READINGS)
def test_trend_and_name(phrase, trend, name):
    found = meaning(phrase)
    assert (found.trend, found.name) == (trend, name)


@pytest.mark.parametrize(
    "phrases",
    [
        ("prices of oil rose", "a rise in the oil price", "higher oil prices", "oil-price increases"),
        ("crop failures", "failed crops", "crops failed", "crops to fail", "failure of the crop"),
        ("flooding", "floods", "severe flood"),
        ("labour costs", "labor cost", "cost of labour"),
        ("fertiliser use", "use of fertilizers"),
        ("urbanisation", "urbanization"),
        ("anaemia", "anemia"),
        ("heatwaves", "heat wave", "heat-waves"),
        ("non-performing loans", "nonperforming loans"),
        ("low-income households", "low income households"),
        ("damage to crops", "crop damage", "damaged crops"),
        ("China's exports", "exports of China"),
        ("U.S. tariffs", "US tariffs"),
        ("unemployment", "the unemployment rate", "levels of unemployment"),
        ("stroke", "lower stroke risk", "risk of stroke"),
        ("El Niño", "el nino"),
        ("radon", "exposure to radon", "radon exposure"),
        ("rumours", "spread of rumours", "renewed rumours"),
    ],
)
def test_one_concept(phrases):
    assert len({meaning(phrase).key for phrase in phrases}) == 1


@pytest.mark.parametrize(
    "phrases",
    [
        ("exports from China to Japan", "exports from Japan to China"),
        ("Rome attacked Carthage", "Carthage attacked Rome"),
        ("product", "production", "productivity"),
        ("news", "new"),
        ("AIDS", "aid"),
        ("marketing", "market"),
        ("training", "trains"),
        ("smoking", "smoke"),
        ("developed countries", "developing countries"),
        ("type 1 diabetes", "type 2 diabetes", "diabetes"),
        ("vitamin A", "vitamin D", "vitamins"),
        ("IT spending", "spending"),
        ("interest rates", "interest"),
        ("credit risk", "credit"),
        ("sea level", "sea"),
        ("2008 crisis", "1997 crisis"),
        ("सूखा", "सुख"),
    ],
)
def test_different_concepts(phrases):
    assert len({meaning(phrase).key for phrase in phrases}) == len(phrases)


@pytest.mark.parametrize(
    "phrase", ["losses", "growth", "war", "IT spending", "AIDS", "US", "swelling", "this drought", "干旱"]
)
def test_names_something(phrase):
    assert names_something(phrase)


@pytest.mark.parametrize(
    "phrase",
    [
        *["", "this", "of", "They", "—", "these factors", "the increase", "it to rise", "several reasons"],
        *["such changes", "this problem", "the move", "the condition", "42", "3.5%", "higher", "a sharp drop"],
    ],
)
def test_names_nothing(phrase):
    assert not names_something(phrase)


@pytest.mark.parametrize(
    ("phrase", "vague"),
    [
        *[(phrase, True) for phrase in ["serious problems", "signs and symptoms", "side effects", "damage", "people"]],
        *[(phrase, False) for phrase in ["crop damage", "drought", "climate change", "workforce", "the US"]],
    ],
)
def test_vague_concepts(phrase, vague):
    assert is_vague(meaning(phrase).key) == vague


@pytest.mark.parametrize(
    ("base", "forms"),
    [
        ("price", "prices priced"),
        ("supply", "supplies supplied supplying"),
        ("stop", "stops stopped stopping"),
        ("tax", "taxes taxed"),
        ("cause", "causes caused causing"),
        ("rise", "rises rose risen rising"),
        ("crisis", "crises crisis"),
        ("virus", "viruses virus"),
        ("organize", "organised organizing"),
    ],
)
def test_base_form(base, forms):
    assert {base_form(form) for form in forms.split()} == {base}


@pytest.mark.parametrize(("word", "states_one"), [("Higher", True), ("fell", True), ("no", True), ("prices", False)])
def test_trend_words(word, states_one):
    assert is_trend_word(word) == states_one


def test_phrase_text():
    assert phrase_text("  China’s\n “Big”\u00a0Banks ") == 'china\'s "big" banks'


def test_any_text_has_a_meaning_that_its_stored_form_shares():
    chance = random.Random(0)
    words = [word for phrase, _, _ in READINGS for word in phrase.split()]
    words += [
        "",
        ",",
        "?!",
        "-",
        "'s",
        "...",
        "干旱",
        "засуха",
        "🌧",
        "\u200b",
        "\u0301",
        "1,000",
        "and",
        "of",
        "to",
        "not",
    ] * 4
    for _ in range(5000):
        text = " ".join(chance.choices(words, k=chance.choice([1, 2, 3, 4, 6, 9, 80])))
        found = meaning(text)
        assert found.trend in (-1, 0, 1)
        assert bool(found.name) == bool(found.key.strip()) == bool(text.strip()), text
        assert found == meaning(phrase_text(text) or text), text
        assert names_something(text) in (True, False)
