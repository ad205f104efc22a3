import random
import textwrap
from pathlib import Path

import pytest

import knockon
from knockon.extraction.sentences import sentences

PROSE = (
    "As the oceans warm, coastal regions will face heavier storms, says the Intergovernmental Panel on Ocean "
    "Science (IPOS) in a report of 12 March. Its lead author, the director of the International Centre for River "
    "Deltas, said that floods in Bangladesh, India and Myanmar cut rice yields by 14% in 2021. Prices rose – and "
    "kept rising – until the U.S. Department of Agriculture released its stocks. The World Food Programme "
    "bought 40,000 tonnes."
)
LONG = "The drought caused crop failures across the south, and prices rose in every market town. " * 3


def split(text):
    return [" ".join(sentence.split()) for _, sentence in sentences(text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n", "\n    "])
def test_prose_wrapped_at_any_width_reads_as_it_does_unwrapped(newline):
    assert len(split(PROSE)) == 4
    for width in range(28, 161):
        wrapped = newline.join(textwrap.wrap(PROSE, width, break_on_hyphens=False))
        assert split(wrapped) == split(PROSE), width


def test_lines_of_uneven_length_are_rejoined():
    """As text copied from a narrow column in a proportional font has them."""
    for seed in range(40):
        chance, lines = random.Random(seed), [""]
        for word in PROSE.split():
            if len(lines[-1]) + len(word) > chance.randint(42, 47):
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
        assert split("\n".join(lines)) == split(PROSE), seed


@pytest.mark.parametrize(
    "text",
    [
        "The drought caused\ncrop failures.",
        "Sanctions slowed the growth of\nRussian exports.",
        "The drought cut the harvest of winter wheat in\nKansas and Oklahoma.",
        "Storms will worsen, says the Panel on Ocean Science\n(IPOS).",
        "Tariffs slowed the U.S.\neconomy last year.",
        "HEAVY RAIN WILL CAUSE FLOODING OF THE\nLOWER VALLEY AND MAY CLOSE ROADS\nTHROUGH THE WEEKEND.",
    ],
)
def test_one_short_wrapped_sentence(text):
    assert split(text) == [text.replace("\n", " ")]


HEADINGS = [
    "Outlook",
    "Who we are",
    "What to watch for",
    "Dear Ms Lee,",
    "Main risks:",
    "# Prices and the",
    "WEATHER AND FOOD PRICES IN THE SOUTH",
    "Drought and the Price of Food in the Horn of Africa",
    "Drought hits the harvest on the southern plains again",
]


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize(
    "body", ["Farmers lost half their crop.", LONG, textwrap.fill(LONG, 50), textwrap.fill(LONG, 72)]
)
def test_a_heading_does_not_fuse_with_what_follows(heading, body):
    assert split(f"{heading}\n{body}") == split(heading) + split(body)


@pytest.mark.parametrize(
    "lines",
    [
        ["- drought cuts the yields of wheat", "- floods close the roads", "Prices follow."],
        ["Three things raised the price of bread", "1. Drought", "2. War", "3. Dearer fuel"],
        ["higher oil prices", "lower crop yields", "weaker export demand"],
        ["the drought caused famine.", "the rain caused floods."],
        ["Sales of new phones", "iPhone sales fell."],
        ["Drought cuts the wheat harvest across the southern plains", "Floods close ports along the northern coast"],
        [LONG, "A heading of several plain words", LONG, "A caption", LONG + "It has no last stop", LONG],
    ],
)
def test_bullets_lists_and_paragraphs_on_their_own_lines_stay_apart(lines):
    assert split("\n".join(lines)) == [sentence for line in lines for sentence in split(line)]


def test_a_wrapped_bullet_is_one_sentence_without_its_mark():
    text = "- Drought in the south cut the yields of\n  Durum wheat\n- Floods closed several roads and\n  two ports"
    assert split(text) == [
        "Drought in the south cut the yields of Durum wheat",
        "Floods closed several roads and two ports",
    ]


def test_offsets_point_at_the_sentence_and_no_word_is_lost():
    words = [*PROSE.split(), "é", "😀", "\n", "\n", "\n\n", "\r\n", "\f", "\t", "“", "”", "?"]
    for seed in range(200):
        text = " ".join(random.Random(seed).choices(words, k=60))
        found = list(sentences(text))
        for start, sentence in found:
            assert text[start : start + len(sentence)].split() == sentence.split(), seed
        assert "".join(filter(str.isalpha, "".join(sentence for _, sentence in found))) == "".join(
            filter(str.isalpha, text)
        )


def test_the_sample_reads_alike_when_wrapped():
    for file in sorted((Path(knockon.__file__).parent / "sample").rglob("*.md"))[:10]:
        paragraphs = [line for line in file.read_text("utf-8").split("\n") if len(line) > 200]
        wrapped = "\n".join(textwrap.fill(paragraph, 60, break_on_hyphens=False) for paragraph in paragraphs)
        assert paragraphs and split(wrapped) == split("\n\n".join(paragraphs))


@pytest.mark.parametrize("unit", ["word ", "x", "a wrapped line of some words\n", "\n"])
def test_text_with_no_sentence_ends_comes_in_bounded_pieces(unit):
    text = unit * (100_000 // len(unit))
    found = [sentence for _, sentence in sentences(text)]
    assert all(len(sentence) <= 20_000 for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


def test_an_abbreviation_after_a_hyphen_ends_no_sentence():
    assert len(split("Sales in the Minneapolis-St. Paul area rose. Rents fell.")) == 2


@pytest.mark.parametrize(
    ("line", "sentence_count"),
    [
        ("Harbour Office (2019). Fog causes delays at sea. Port Studies, 12(3), 44-59.", 0),
        ("Harbour Office. Fog causes delays at sea. Port Stud. 2019;12:44-59.", 0),
        ("In 2019, fog caused delays. The home side lost 44-59.", 2),
    ],
)
def test_an_entry_of_a_reference_list_is_not_prose(line, sentence_count):
    assert len(split(line)) == sentence_count
