"""Each view of the page, in headless Chromium."""

import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 120_000  # milliseconds
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"
DOCUMENTS = [
    {
        "text": "It was dry. " * 600 + "\n\n🌾🌾 is wheat. Drought caused crop failures.",
        "date": "2020-05-01",
        "region": "north",
    },
    {"text": "The drought led to crop failures.", "date": "2022-05-01", "region": "south", "title": "South"},
    {"text": "Crop failures caused famine. Famine caused migration. Irrigation prevents crop failures."},
    {"text": f"{SCRIPT}\n\nSmoking causes cancer.", "title": SCRIPT, "url": "javascript:alert(3)", "note": SCRIPT},
    {"text": " ".join(f"Storms caused flooding in {year}." for year in range(2001, 2007))},
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH: apt-get install chromium")
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def graph(build_graph):
    return build_graph(*DOCUMENTS, thorough=True)


@pytest.fixture(scope="module")
def tab(serve, graph):
    url = serve(graph)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE).new_page(base_url=url)
        page.set_default_timeout(PATIENCE)
        page.faults = []
        page.on("pageerror", lambda error: page.faults.append(error))
        page.on("dialog", lambda dialog: (page.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and page.faults.append(line.text))
        yield page


@pytest.fixture
def page(tab):
    """No test may meet a script error, a dialog or anything that the policy blocks."""
    tab.goto("about:blank")
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.faults.clear()
    yield tab
    assert not tab.faults


def test_it_opens_on_questions_that_the_graph_answers(page):
    page.goto("/")
    page.locator(".examples a").first.click()
    expect(page.locator(".verdict h2")).to_have_text("Yes")


def test_asking_by_keyboard_then_swapping(page):
    page.goto("/")
    page.get_by_role("combobox", name="Cause").press_sequentially("dro")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("drought")
    for key in ("ArrowDown", "Tab", *"famine", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".verdict h2")).to_have_text("Yes, indirectly")
    expect(page.locator(".chain .node")).to_have_text(["↑ drought", "↑ crop failures", "↑ famine"])
    page.get_by_label("Swap cause and effect").click()
    expect(page.locator(".verdict h2")).to_have_text("Unknown")
    assert page.url.endswith("#ask?cause=famine&effect=drought")


def test_filters_and_the_timeline(page):
    page.goto("/#ask?cause=drought&effect=crop+failures")
    expect(page.locator("blockquote")).to_have_count(2)
    expect(page.locator(".figures dd").first).to_have_text("2")
    page.locator(".bars a").last.click()
    expect(page.locator("cite")).to_have_text(["South"])
    page.get_by_text("since 2022-05 ×").click()
    expect(page.locator("blockquote")).to_have_count(2)
    page.get_by_text("Filters").click()
    page.locator("[name=field]").select_option("region")
    page.locator("[name=value]").fill("north")
    page.keyboard.press("Enter")
    expect(page.locator("cite")).to_have_text(["documents.jsonl: d0"])


def test_more_quotes_come_on_request(page):
    page.goto("/#ask?cause=storms&effect=flooding")
    expect(page.locator("blockquote")).to_have_count(4)
    page.get_by_role("button", name="Show 2 more").click()
    assert len(set(page.locator("blockquote").all_inner_texts())) == 6


def test_a_quote_opens_its_document_at_the_sentence(page):
    page.goto("/#ask?cause=drought&where=region=north")
    page.locator("blockquote a").click()
    expect(page.locator(".current")).to_be_in_viewport()
    expect(page.locator(".current mark")).to_have_text(["Drought", "crop failures"])
    page.go_back()
    expect(page.locator(".ranking h3")).to_have_text(["↑ crop failures"])


def test_markup_in_a_document_stays_text(page):
    page.goto("/#ask?cause=smoking&effect=cancer")
    expect(page.locator("cite")).to_have_text(SCRIPT)
    page.locator("blockquote a").click()
    expect(page.locator("article h1")).to_have_text(SCRIPT)
    expect(page.locator(".text")).to_contain_text(SCRIPT)
    expect(page.locator(".facts")).to_contain_text("javascript:alert(3)")
    expect(page.locator("main :is(script, img, a)")).to_have_count(0)
    page.goto("/#explore?phrase=smoking")
    page.get_by_role("button", name="smoking raises cancer").press("Enter")
    expect(page.locator(".panel cite")).to_have_text(SCRIPT)
    page.goto("/#query?query=" + quote("MATCH (d:Document {id: 'd3'}) RETURN d.title, d.url"))
    expect(page.locator("td")).to_have_text([SCRIPT, "javascript:alert(3)"])
    page.goto("/#check?text=" + quote(f"smoking,cancer\n{SCRIPT},cancer"))
    expect(page.locator("g.node")).to_have_count(3)
    expect(page.locator("main :is(script, img)")).to_have_count(0)


def test_exploring(page):
    def on(name, action):
        page.get_by_role("button", name=name, exact=True).click()
        page.get_by_role("link", name=action).click()

    page.goto("/#explore?phrase=drought&hops=1")
    page.get_by_role("button", name="drought raises crop failures").press("Enter")
    expect(page.locator(".panel blockquote")).to_have_count(2)
    page.keyboard.press("Escape")
    on("crop failures", "Expand")
    expect(page.locator("g.node")).to_have_count(4)
    on("famine", "Hide")
    expect(page.locator("g.node")).to_have_count(3)
    page.get_by_label("Format").select_option("csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    saved = download.value.path().read_text()
    assert "irrigation,crop failures,-1" in saved and "famine" not in saved
    on("irrigation", "It falls")
    expect(page.locator(".effect > summary")).to_have_text(["↑ crop failures"])


def test_a_map_can_be_traced_dragged_and_fitted(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/#explore?phrase=crop+failures")
    node, canvas = page.get_by_role("button", name="crop failures", exact=True), page.locator(".canvas")
    node.hover()
    expect(page.locator(".arrow.faded")).to_have_attribute("data-effect", "migration")
    page.get_by_label("Zoom in").click()
    node.hover()
    before = canvas.evaluate("canvas => canvas.scrollLeft")
    page.mouse.down()
    page.mouse.move(40, node.bounding_box()["y"], steps=3)
    page.mouse.up()
    assert canvas.evaluate("canvas => canvas.scrollLeft") > before
    expect(page.locator(".chosen")).to_have_count(0)
    page.get_by_role("button", name="Fit").click()
    assert canvas.evaluate("canvas => canvas.scrollWidth <= canvas.clientWidth")


def test_the_example_map_is_supported(page):
    page.goto("/#check")
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".tally .status")).to_have_text(["supported"])


def test_waiting_then_failing_then_trying_again(page):
    held = []
    page.route("**/ask?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/ask?*"):
        page.goto("/#ask?cause=smoking&effect=cancer")
    expect(page.get_by_role("status")).to_have_text("Reading the documents…")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".verdict h2")).to_have_text("Yes")


def test_checking_a_map_and_drafting_one(page):
    page.goto("/#check")
    file = {"name": "Mine.CSV", "mimeType": "text/csv", "buffer": b"cause,effect\nfamine,crop failures\nsmoking,cancer"}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator("summary .status")).to_have_text(["reversed", "supported"])
    page.reload()
    expect(page.locator(".empty")).to_contain_text("Choose Mine.CSV again")
    page.locator("[type=file]").set_input_files(file | {"name": "Mine.pdf"})
    expect(page.locator(".empty")).to_contain_text("Mine.pdf is of no kind")
    page.get_by_role("link", name="Draft from factors").click()
    page.get_by_role("textbox", name="Draft from factors").fill("smoking\ncancer\nfamine")
    page.get_by_role("button", name="Draft").click()
    expect(page.locator(".panel h3")).to_have_text("1 arrow among 3 factors")


@pytest.mark.parametrize("language", ["cypher", "sparql"])
def test_querying(page, language):
    page.goto(f"/#query?language={language}")
    page.get_by_label("$effect", exact=True).fill("famine")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("td").first).to_have_text("crop failures")
    page.get_by_role("textbox", name="Query").fill("DELETE everything")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("DELETE")


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("ask?cause=drought&effect=famine", "Yes, indirectly"),
        ("ask?effect=violins", "name no causes"),
        ("ask?cause=violins&effect=famine", "no cause or effect like “violins”"),
        ("ask?cause=a&effect=b&since=soon", "not a date"),
        ("explore", "Places to start"),
        ("explore?phrase=famine", "Download"),
        ("explore?phrase=violins", "No concept in the graph matches"),
        ("check?text=drought,famine", "1 arrow checked"),
        ("check?text=drought", "Line 1 of the text"),
        ("query", "Cookbook"),
        ("document?key=none", "no document"),
        ("constructor", "no such view"),
    ],
)
def test_results_empty_states_and_errors_fit_a_narrow_screen(page, address, shown):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"/#{address}")
    expect(page.locator("main")).to_contain_text(shown)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_token_works_as_the_browsers_password(page, serve, graph):
    page.goto(serve(graph, "token-for-this-test").replace("//", "//me:token-for-this-test@"))
    expect(page.locator("#about")).to_contain_text(f"{len(DOCUMENTS)} documents")
