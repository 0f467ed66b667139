"""The manual is true: its examples run, its links resolve and its reference is complete."""

import json
import re
import shlex
import shutil
from xml.etree import ElementTree

import polars as pl
import pytest
import yaml
from typer.main import get_command

from termloom.cli.main import app
from termloom.config.options import Options
from termloom.methods.terms.metrics import METRICS
from termloom.pipeline.corpus import Corpus, load_corpus
from tests.manual import FENCE, PAGES, ROOT, examples

COMMAND = get_command(app)
RUNNABLE = [example for example in examples("sh", "python") if not example.needs]
TEXT = "High blood pressure strains the heart. Low blood pressure causes dizziness."
GERMAN = "Hoher Blutdruck belastet das Herz. Niedriger Blutdruck verursacht Schwindel."
PUBMED = (
    "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>"
    f"<ArticleTitle>{TEXT}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
    "</PubmedArticleSet>"
)
WORDS = [("Il", "DET"), ("gatto", "NOUN"), ("dorme", "VERB"), (".", "PUNCT")]
CONLLU = "".join(f"{n}\t{w}\t_\t{t}\t_\t_\t_\t_\t_\t_\n" for n, (w, t) in enumerate(WORDS, 1))
# The user's own files, under the names that the examples give them.
FILES = {
    "abstracts.csv": f"id,text\n1,{TEXT}\n",
    "abstracts.jsonl": json.dumps({"text": TEXT}),
    "abstracts/a.txt": TEXT,
    "manuals/en/a.txt": "The heat pump is quiet.",
    "manuals/de/a.txt": "Die Wärmepumpe ist leise.",
    "notes.txt": TEXT,
    "papers/a.txt": TEXT,
    "texts/a.txt": TEXT,
    "glossary.csv": "term,deprecated\nallowlist,whitelist\n",
    "terms.txt": "blood pressure\n",
    "terms.csv": "rank,term\n1,blood pressure\n",
    "rapports/a.txt": "La pompe à chaleur chauffe la maison.",
    "reviews/a.txt": "风力发电机组的叶片很长。",
    "testi/a.txt": "Il gatto dorme.",
    "baseline/pubmed1.xml": PUBMED,
    "updatefiles/pubmed2.xml": PUBMED,
    "memory.tmx": (
        f'<tmx><body><tu><tuv xml:lang="en"><seg>{TEXT}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{GERMAN}</seg></tuv></tu></body></tmx>'
    ),
    "job.sdlxliff": (
        '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
        f'<trans-unit id="1"><source>{TEXT}</source><target>{GERMAN}</target></trans-unit>'
        "</body></file></xliff>"
    ),
    "de.po": f'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "{TEXT}"\nmsgstr "{GERMAN}"\n',
    "it-train.conllu": f"{CONLLU}\n" * 30,
    "it-test.conllu": f"{CONLLU}\n",
}


@pytest.fixture
def folder(tmp_path):
    from fpdf import FPDF

    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name in ("contracts/", "reports/", *FILES):
        (tmp_path / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    clauses = {"Governing Law": "Texas law applies. (Page 5)", "Anti-assignment": "Prior consent."}
    pl.DataFrame(clauses).write_excel(tmp_path / "contracts/a.xlsx")
    answers = {"headword": "compressor", "status": "accepted", "translation_de": "Verdichter"}
    pl.DataFrame(answers).write_excel(tmp_path / "reviewed.xlsx")
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.write(text=TEXT)
    pdf.output(tmp_path / "reports/a.pdf")
    return tmp_path


def run_page(page, folder):
    return [e.run(folder, folder / "home") for e in RUNNABLE if e.page == page]


@pytest.mark.parametrize("page", sorted({example.page for example in RUNNABLE} - {"tutorial.md"}))
def test_the_examples_run(page, folder):
    assert [done.stderr for done in run_page(page, folder) if "Set aside" in done.stderr] == []


def test_the_tutorial_gives_what_it_shows(folder):
    (shown,) = [example.code for example in examples("text") if example.page == "tutorial.md"]
    assert run_page("tutorial.md", folder)[0].stdout == shown
    terms = {
        term.text for term in ElementTree.parse(folder / "heat-pumps.tbx").iterfind(".//{*}term")
    }
    assert {"heat pump", "ASHP"} <= terms and "liquid" not in terms


def test_examples_that_cannot_run_here_name_real_options_and_files():
    targets = re.findall(r"^([\w.-]+):", (ROOT / "Makefile").read_text(), re.M)
    for example in filter(lambda example: example.needs, examples("sh")):
        for name, arguments in re.findall(r"\btermloom ([a-z-]+)([^|)]*)", example.code):
            COMMAND.commands[name].make_context(name, shlex.split(arguments, comments=True))
        assert set(re.findall(r"^make (\S+)", example.code)) <= set(targets)
        assert all((ROOT / name).is_file() for name in re.findall(r"\S+\.py\b", example.code))


@pytest.mark.parametrize("example", examples("yaml"), ids=lambda example: example.page)
def test_settings_files_are_valid(example, tmp_path):
    if "mongodb" in yaml.safe_load(example.code):
        from termloom.config.home import Home
        from termloom.services.external import Connections

        (tmp_path / "connections.yaml").write_text(example.code)
        assert Connections.of(Home(tmp_path)).mongodb
    else:
        (tmp_path / "corpus.yaml").write_text(example.code)
        corpus = load_corpus(tmp_path / "corpus.yaml")
        assert corpus.sources or corpus.pubmed


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)\)", prose(ROOT / "README.md")))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_reference_names_every_command_and_option_and_no_other():
    reference = prose(ROOT / "docs/reference.md")
    assert [name for name in COMMAND.commands if not re.search(f"`{name}[ `]", reference)] == []
    commands = COMMAND, *COMMAND.commands.values(), *COMMAND.commands["user"].commands.values()
    params = [param for command in commands for param in command.params]
    flags = {flag for p in params for flag in (*p.opts, *p.secondary_opts) if flag[:2] == "--"}
    assert set(re.findall(r"--[a-z][a-z-]*", reference)) == flags | {"--help"}


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("metrics.md", METRICS.keys()),
        ("corpus.md", Corpus.model_fields.keys() - Options.model_fields.keys() - {"name"}),
    ],
)
def test_every_metric_and_setting_is_described(page, names):
    assert [name for name in names if f"`{name}`" not in prose(ROOT / "docs" / page)] == []
