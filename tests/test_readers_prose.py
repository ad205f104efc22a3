"""PDF, HTML, Word and Markdown come out as whole, clean sentences."""

import textwrap
from datetime import UTC, date, datetime

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from PIL import Image

from knockon.extraction.readers import Columns, read_documents

DROUGHT = (
    "The long drought in the northern provinces ruined the maize harvest and forced many families to sell their "
    "animals. Traders then raised the price of flour, which left the poorest households short of food by early spring."
)
FLOOD = (
    "Heavy rain later washed out the only road to the coast and cut the supply of fuel to the inland towns. Higher "
    "transport costs pushed up the price of every imported good, and several small factories closed for the season."
)
STRIKE = (
    "A strike at the port delayed the unloading of fertiliser for six weeks. Farmers therefore planted less than "
    "they had planned, and the ministry now expects a second poor harvest that will deepen the shortage of grain."
)


def read(path, **named):
    (item,) = read_documents(path, Columns(**named))
    return item


def blocks(document):
    return document.text.split("\n\n")


def put(pdf, x, y, text, size=10, style=""):
    pdf.set_font("Helvetica", style, size)
    pdf.text(x, y, text)


def pdf_of(tmp_path, *pages):
    """Each page is a list of arguments for `put`."""
    pdf = FPDF(unit="pt")
    for page in pages:
        pdf.add_page()
        for item in page:
            put(pdf, *item)
    pdf.output(tmp_path / "a.pdf")
    return read(tmp_path / "a.pdf")


def column(lines, x=50, top=120, step=13):
    return [(x, top + step * at, line) for at, line in enumerate(lines) if line]


@pytest.mark.parametrize("across", [False, True], ids=["drawn by column", "drawn line by line"])
@pytest.mark.parametrize("height", [4, 5, 6, 7])
def test_pdf_columns_pages_headers_and_footers(tmp_path, across, height):
    lines = [line for text in (DROUGHT, FLOOD, STRIKE) for line in [*textwrap.wrap(text, 48), ""]]
    pages = []
    for number, start in enumerate(range(0, len(lines), 2 * height), 1):
        body = column(lines[start : start + height]) + column(lines[start + height : start + 2 * height], x=310)
        furniture = [(50, 40, "Quarterly food security review"), (280, 800, f"Page {number}")]
        pages.append(furniture + (sorted(body, key=lambda item: item[1]) if across else body))
    pages[0].append((50, 85, "How one poor season led to another in the north", 20, "B"))
    document = pdf_of(tmp_path, *pages)
    assert document.title == "How one poor season led to another in the north"
    assert " ".join(blocks(document)[1:]) == f"{DROUGHT} {FLOOD} {STRIKE}"
    assert all(block.endswith(".") for block in blocks(document)[1:])
    assert document.text[document.pages[1] :].startswith(next(filter(None, lines[2 * height :])))


@pytest.mark.parametrize("rest", ["river trade for a month.", "Lake Volta trade for a month."])
@pytest.mark.parametrize("notice_size", [7, 10])
def test_pdf_notice_stays_out_of_a_sentence_and_on_its_page(tmp_path, rest, notice_size):
    opening = f"{DROUGHT} Low water in the dry season then stopped nearly all of the ferries that carry the busy"
    notice = "This report does not reflect official views."
    document = pdf_of(
        tmp_path,
        [*column(textwrap.wrap(opening, 80), top=680), (150, 790, notice, notice_size)],
        [(50, 40, "Annex", 14), *column([rest])],
    )
    assert blocks(document) == [notice, f"{opening} {rest}", "Annex"]
    assert document.text[document.pages[1] :].startswith(rest)


def test_pdf_footnotes_keep_their_page_under_a_paragraph_of_three_pages(tmp_path):
    lines = textwrap.wrap(f"{DROUGHT} {FLOOD} {STRIKE}", 60)
    notes = ["Figures are from the survey.", "Prices are in local money.", "Forecasts may change."]
    document = pdf_of(
        tmp_path, *([*column(lines[5 * at : 5 * at + 5]), (50, 780, note, 7)] for at, note in enumerate(notes))
    )
    assert [sum(start <= document.text.index(note) for start in document.pages) for note in notes] == [1, 2, 3]
    assert " ".join(block for block in blocks(document) if block not in notes) == f"{DROUGHT} {FLOOD} {STRIKE}"


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("unem-", "ployment", "unemployment"),
        ("long-", "term", "long-term"),
        ("Port-au-", "Prince", "Port-au-Prince"),
        ("COVID-", "19", "COVID-19"),
        ("food-", "insecure", "food-insecure"),
        ("short-", "and long-run", "short- and long-run"),
    ],
)
def test_pdf_hyphens(tmp_path, end, start, joined):
    lines = [f"In the food-insecure districts the talk was all about {end}", f"{start} matters."]
    assert pdf_of(tmp_path, column(lines)).text.endswith(f"all about {joined} matters.")


def test_pdf_headings_bullets_tables_and_note_marks(tmp_path):
    page = [
        (50, 107, "Main findings", 10, "B"),
        *column(["Three things raised the price of food in the towns this year:", "- Poor rain", "- Costly fuel"]),
        *column(["Region", "North"], top=200),
        *column(["Price", "120"], x=200, top=200),
        (50, 260, "Rents rose."),
        (100.5, 256, "12", 6),
        (111, 260, "Wages fell."),
    ]
    assert blocks(pdf_of(tmp_path, sorted(page, key=lambda item: round(item[1], -1)))) == [
        "Main findings",
        "Three things raised the price of food in the towns this year:",
        "Poor rain",
        "Costly fuel",
        "Region | Price",
        "North | 120",
        "Rents rose. Wages fell.",
    ]


def test_pdf_properties_turned_pages_and_watermarks(tmp_path):
    pdf = FPDF(unit="pt")
    pdf.set_title("Harvest review")
    pdf.set_creation_date(datetime(2024, 3, 4, tzinfo=UTC))
    pdf.add_page()
    with pdf.rotation(90, 300, 300):
        for item in column(textwrap.wrap(DROUGHT, 60), top=300, step=24):
            put(pdf, *item)
    with pdf.rotation(45, 300, 400):
        put(pdf, 200, 400, "DRAFT", 60)
    pdf.output(tmp_path / "a.pdf")
    document = read(tmp_path / "a.pdf")
    assert (document.text, document.title, document.date) == (DROUGHT, "Harvest review", date(2024, 3, 4))


@pytest.mark.parametrize("reason", ["scanned", "encrypted"])
def test_pdf_that_cannot_be_read(tmp_path, reason):
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.image(Image.new("L", (50, 50)), w=400)
    if reason == "encrypted":
        pdf.set_encryption(owner_password="a", user_password="b")
    pdf.output(tmp_path / "a.pdf")
    assert read(tmp_path / "a.pdf").reason == reason


def web_page(tmp_path, article, head="", **named):
    (tmp_path / "a.html").write_text(
        f"""<!doctype html><html><head><title>Harvest review</title>{head}<script>var menu = 1;</script></head><body>
        <nav><a href="/">Home</a></nav><div class="menu"><ul><li><a href="/news">All our news</a></li></ul></div>
        <article>{article}</article><footer>Copyright 2019. Cookies improve this site.</footer></body></html>""",
        "utf-8",
    )
    return read(tmp_path / "a.html", **named)


@pytest.mark.parametrize("more", [[], [DROUGHT, FLOOD, STRIKE]], ids=["short", "long"])
def test_web_page(tmp_path, more):
    article = """<h2>Causes</h2>
        <p><b>Weather</b><br>Low <i>rain</i>fall cut\n yields.<sup><a href="#n">1</a></sup>Prices
        rose &amp; CO<sub>2</sub> fell.</p><ul><li>Poor seed</li><li>Costly fuel</li></ul>
        <table><tr><th>Region</th><th>Price</th></tr><tr><td>North</td><td>120</td></tr></table>"""
    head = '<meta property="article:published_time" content="2024-03-04T08:00:00Z">'
    document = web_page(tmp_path, "".join(f"<p>{text}</p>" for text in more) + article, head)
    assert blocks(document) == [
        *more,
        "Causes",
        "Weather",
        "Low rainfall cut yields. Prices rose & CO2 fell.",
        "Poor seed",
        "Costly fuel",
        "Region | Price",
        "North | 120",
    ]
    assert (document.title, document.date) == ("Harvest review", date(2024, 3, 4))


@pytest.mark.parametrize(("day_first", "expected"), [(None, None), (True, date(2024, 4, 3)), (False, date(2024, 3, 4))])
def test_web_page_dates_are_not_guessed(tmp_path, day_first, expected):
    assert web_page(tmp_path, f'<p class="date">03/04/2024</p><p>{FLOOD}</p>', day_first=day_first).date == expected


def test_word(tmp_path):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Confidential"
    file.add_heading("Harvest review", 0)
    file.add_paragraph("Poor seed", "List Bullet")
    paragraph = file.add_paragraph("Drought\t")
    for change in [
        "<w:del {}><w:r><w:delText>raised</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>cut</w:t></w:r></w:ins>",
    ]:
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run(" the\nharvest.")
    for cell, text in zip(file.add_table(1, 2).rows[0].cells, ["North", "120"], strict=True):
        cell.text = text
    file.save(tmp_path / "a.docx")
    document = read(tmp_path / "a.docx")
    assert blocks(document) == ["Harvest review", "Poor seed", "Drought cut the harvest.", "North | 120"]
    assert (document.title, document.date) == ("Harvest review", None)


MARKDOWN = """---
title: "Harvest: a review"
date: 2024-03-04
---
## Causes {#causes}
Low **rainfall**{: .term} cut [the yields](http://example.org "t") of
maize &amp; ~~rice~~ beans.[^1] ![A chart](a.png)

* Poor `seed`
* Costly
  fuel

```python
print("code causes nothing")
```
<!-- a comment -->

<div markdown="1">
> Prices *rose*.
</div>

| Region | Price |
|---|---|
| North | 120 |

[^1]: By survey.
"""


def test_markdown(tmp_path):
    (tmp_path / "a.md").write_text(MARKDOWN)
    document = read(tmp_path / "a.md")
    assert blocks(document) == [
        "Causes",
        "Low rainfall cut the yields of maize & beans.",
        "Poor seed",
        "Costly fuel",
        "Prices rose.",
        "Region | Price",
        "North | 120",
        "By survey.",
    ]
    assert (document.title, document.date) == ("Harvest: a review", date(2024, 3, 4))
