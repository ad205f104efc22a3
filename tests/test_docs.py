"""The examples of the README and the docs, each page's in its order, run in a folder with the sample's graph."""

import doctest
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from keeping import write
from typer.testing import CliRunner

from knockon import CausalGraph
from knockon.api.cli.options import app

ROOT = Path(__file__).parents[1]
TEXTS = {page.name: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
PAGES = {name: text for name, text in TEXTS.items() if "Written by tools/" not in text}  # test_cookbook.py runs those
# A command is left to other tests if it needs a server, a cluster or an optional extra, or has a NAME to fill in.
NOT_RUN = re.compile(r"bolt://|--spark|--method|--model|^knockon (serve|train)|…|^[^'\"]* [A-Z]{2,}\b")
DOCUMENTED_SERVER = "http://127.0.0.1:8000/"
READERS_FILES = {
    "reports/floods.txt": "Heavy rain caused floods in the delta.",
    "reports/drafts/fire.txt": "The fire was caused by lightning.",
    "reports/2024/leak.txt": "The strike delayed shipments.",
    "events.txt": "rain\nfloods\n",
    "questions.csv": "cause,effect\ndrought,crop failures\n",
    "pairs.csv": "cause,effect,label\ndrought,crop failures,1\ncholera,tariffs,0\n",
    "pairs.txt": "The <e1>frost</e1> caused the <e2>leak</e2>.\n",
    "query.rq": "SELECT ?name { ?concept skos:prefLabel ?name }",
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)


def fenced(page, language):
    return [code for kind, code in FENCE.findall(page) if kind == language]


def commands(page):
    """Each with the output that the page shows for it."""
    code = FENCE.sub(lambda block: re.sub("(?m)^(?=knockon )", "    ", block[0]), page)
    found = re.finditer(
        r"^\$ (?P<asked>knockon .*)\n(?P<shown>(?:(?!\$ |```).*\n)*)"
        r"|^    (?P<alone>knockon (?:'[^'\n]*\n +[^'\n]*'|\\\n|.)*)"
        r"|^\| `(?P<listed>knockon [^`]*)`",
        code,
        re.MULTILINE,
    )
    given = [(one["asked"] or one["alone"] or one["listed"], one["shown"] or "") for one in found]
    return [(line, shown) for line, shown in given if not NOT_RUN.search(line.partition(" #")[0])]


def run(line):
    words, given = shlex.split(line.replace("\\\n", ""), comments=True)[1:], None
    if words[-2:-1] in (["<"], [">"]):
        *words, arrow, file = words
        given = Path(file).read_text() if arrow == "<" else None
    result = CliRunner().invoke(app, words, input=given, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    assert result.output.strip(), line
    return result.output


def having(examples):
    return pytest.mark.parametrize("name", [name for name, page in PAGES.items() if examples(page)])


@pytest.fixture(autouse=True)
def checkout(sample_graph, tmp_path, monkeypatch):
    shutil.copytree(sample_graph.location.folder, tmp_path / "knockon-graph")
    for folder in ("examples", "knockon/sample"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    write(tmp_path, READERS_FILES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KNOCKON_GRAPH", raising=False)


@having(commands)
def test_commands_run_and_print_what_is_shown(name):
    lines = commands(PAGES[name])
    if lines[0][0].startswith("knockon build"):
        shutil.rmtree("knockon-graph")
    for file, text in re.findall(r"^`(\S+)` holds .*:\n\n((?:    .*\n)+)", PAGES[name], re.MULTILINE):
        Path(file).write_text(text.replace("    ", ""), "utf-8")
    for line, shown in lines:
        output = run(line)
        for expected in shown.splitlines():
            assert expected.strip() in output, f"{line}\n{output}"


@having(lambda page: fenced(page, "python"))
def test_python_runs(name):
    for code in fenced(PAGES[name], "python"):
        if "import pandas" in code:
            pytest.importorskip("pandas", reason="needs `make test EXTRAS=dev,readers`")
        if code.startswith(">>>"):
            assert not doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(code, {}, name, name, 0)).failed
        elif "spark" not in code.lower():
            exec(code, {})


@having(lambda page: fenced(page, "cypher"))
def test_cypher_runs(name):
    for query in fenced(PAGES[name], "cypher"):
        assert CausalGraph().cypher(query).columns


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl on PATH")
def test_requests_are_answered(sample_graph, serve):
    address, lines = serve(sample_graph), re.findall(r"^curl .*", "\n".join(PAGES.values()), re.MULTILINE)
    assert lines
    for line in lines:
        assert line.count("://") == line.count(DOCUMENTED_SERVER) == 1, line
        words = shlex.split(line.replace(DOCUMENTED_SERVER, address))
        done = subprocess.run([*words, "--fail-with-body", "--silent", "--noproxy", "*"], capture_output=True)
        assert done.returncode == 0, (line, done.stdout)


def test_links_between_pages_lead_somewhere():
    for name, text in TEXTS.items():
        folder = ROOT if name == "README.md" else ROOT / "docs"
        for target in re.findall(r"\]\((?!http)([\w./-]+)(?:#[\w-]+)?\)", FENCE.sub("", text)):
            assert (folder / target).exists(), f"{name} links to {target}"
