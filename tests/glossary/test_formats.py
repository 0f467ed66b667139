import io
import re
from dataclasses import replace
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from rdflib import RDF, SKOS, Graph, Literal
from translate.storage.tbx import tbxfile, tbxunit
from typer.testing import CliRunner

from termloom.cli.main import app
from termloom.glossary import Article, Decision, Entry, Form, Heading
from termloom.glossary.drafts import draft_entries
from termloom.glossary.importing import read_glossary
from termloom.glossary.importing.entries import as_entries
from termloom.glossary.writing import write_glossary
from termloom.methods.terms.contexts import Context

ODD = '=R&D <b> "x" \\ ]]> 酒'
FULL = Entry(
    "1",
    [
        Form("heart failure", "preferred"),
        Form("HF", acronym=True),
        Form("weak heart", "deprecated"),
    ],
    [Decision("accepted", "ann", datetime(2030, 1, 2, tzinfo=UTC), "heart failure")],
    definition=f"{ODD}\nmore",
    note="a note",
    subject="cardiology",
    part_of_speech="noun",
)
ARTICLES = [
    Article(FULL, "accepted", 1, 9, [Context("In\x0b", "heart failure", " it fails.", "a.txt")]),
    Article(Entry("2", [Form(ODD, "preferred")]), "undecided"),
    Article(Entry("3", [Form("mild", "preferred")], part_of_speech="adjective"), "rejected"),
]
# The content models of the TBX core structure, and TBX-Basic's data categories and their levels.
AUXILIARY = "((descrip|descripGrp|admin|transacGrp|note) )*"
CHILDREN = {
    "tbx": "tbxHeader text ",
    "tbxHeader": "fileDesc (encodingDesc )?",
    "fileDesc": "(titleStmt )?(sourceDesc )+",
    "titleStmt": "title ",
    "sourceDesc": "(p )+",
    "encodingDesc": "(p )+",
    "text": "body ",
    "body": "(conceptEntry )+",
    "conceptEntry": f"{AUXILIARY}(langSec )+",
    "langSec": f"{AUXILIARY}(termSec )+",
    "termSec": f"term (termNote )*{AUXILIARY}",
    "descripGrp": "descrip (admin )?",
    "transacGrp": "transac ((transacNote|date) )*",
}
CATEGORIES = {
    "conceptEntry descrip subjectField": ".+",
    "conceptEntry descrip definition": ".+",
    "termSec termNote partOfSpeech": "noun|verb|adjective|adverb|other",
    "termSec termNote termType": "fullForm|acronym|abbreviation|shortForm|variant|phrase",
    "termSec termNote administrativeStatus": "(preferred|admitted|deprecated)Term-admn-sts",
    "descripGrp descrip context": ".+",
    "descripGrp admin source": ".+",
    "transacGrp transac transactionType": "origination|modification",
    "transacGrp transacNote responsibility": ".+",
    "encodingDesc p XCSURI": ".+",
}
RENAMED = {
    "martif": "tbx",
    "martifHeader": "tbxHeader",
    "termEntry": "conceptEntry",
    "langSet": "langSec",
    "tig": "termSec",
}


def written(format):
    file = io.BytesIO()
    write_glossary(ARTICLES, Heading("my <terms>", "en"), format, file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("format", "space"), [("tbx", "{urn:iso:std:iso:30042:ed-2}"), ("martif", "")]
)
def test_tbx_follows_the_specification(format, space):
    def name(element):
        assert element.tag.startswith(space)
        return element.tag.removeprefix(space) if space else RENAMED.get(element.tag, element.tag)

    root = ElementTree.fromstring(written(format))
    assert (root.get("type"), root.get("style")) == ("TBX-Basic", "dca" if space else None)
    for element in root.iter():
        children = "".join(f"{name(child)} " for child in element)
        assert re.fullmatch(CHILDREN.get(name(element), ""), children)
        if name(element) in ("tbx", "langSec"):
            assert element.get("{http://www.w3.org/XML/1998/namespace}lang") == "en"
        if name(element) == "conceptEntry":
            assert element.get("id")[0].isalpha()
        for child in element.findall("*[@type]"):
            values = CATEGORIES[f"{name(element)} {name(child)} {child.get('type')}"]
            assert re.fullmatch(values, child.text, re.DOTALL)


class Unit2019(tbxunit):
    rootNode, languageNode = "conceptEntry", "langSec"


class File2019(tbxfile):
    """The library knows only the element names of 2008."""

    rootNode, UnitClass = "tbx", Unit2019


@pytest.mark.parametrize(("format", "reader"), [("tbx", File2019), ("martif", tbxfile)])
def test_translate_toolkit_reads_tbx(format, reader):
    units = reader.parsestring(written(format)).units
    assert [unit.source for unit in units] == ["heart failure", ODD, "mild"]
    assert FULL.definition in units[0].getnotes("definition")


def test_rdflib_reads_skos():
    graph = Graph().parse(data=written("skos"), format="turtle")
    assert len(set(graph.subjects(RDF.type, SKOS.Concept))) == 3
    concept = graph.value(None, SKOS.prefLabel, Literal("heart failure", "en"))
    roles = SKOS.altLabel, SKOS.hiddenLabel, SKOS.definition
    assert [str(graph.value(concept, role)) for role in roles] == [
        "HF",
        "weak heart",
        FULL.definition,
    ]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "tbx", "martif"])
def test_an_export_can_be_imported(format):
    name = f"terms.{format.replace('martif', 'xml')}"
    found = as_entries(read_glossary(name, written(format), "en"), "accepted")
    assert [(entry.headword, verdict) for entry, verdict in found] == [
        (article.entry.headword, article.status) for article in ARTICLES
    ]
    assert replace(found[0][0], id="1", decisions=FULL.decisions) == FULL


@pytest.mark.parametrize(
    ("language", "spellings", "headword"),
    [
        ("en", ["Smulders"], "Smulders"),
        ("en", ["TOWER SUBSYSTEMS", "tower subsystems"], "tower subsystem"),
        ("fr", ["Turbine à vapeur", "turbines à vapeur", "turbine à vapeur"], "turbine à vapeur"),
        ("en", ["fuel cells", "Fuel Cell"], "fuel cell"),
        ("en", ["angles of attack"], "angle of attack"),
        ("en", ["sales strategies"], "sales strategy"),
        ("en", ["United Nations"], "United Nations"),
        ("en", ["Heat pumps", "heat pump"], "heat pump"),
        ("en", ["AIDS"], "AIDS"),
        ("en", ["diabetes"], "diabetes"),
        ("fr", ["pales mobiles", "pale mobile"], "pale mobile"),
    ],
)
def test_headwords_are_singular(language, spellings, headword):
    row = {"key": "k", "variants": spellings, "acronyms": []}
    assert draft_entries([row], language)[0].headword == headword


def test_extract_writes_tbx_and_a_report(tmp_path):
    source, tbx, report = (tmp_path / name for name in ("cells.txt", "a.tbx", "a.html"))
    source.write_text("It is new. The fuel cells <script> are hot. " + "It goes on and " * 40)
    asked = ["extract", source, "-o", tbx, "--report", report, "--language", "en"]
    assert CliRunner().invoke(app, list(map(str, asked))).exit_code == 0
    assert "fuel cell" in [unit.source for unit in File2019.parsestring(tbx.read_bytes()).units]
    assert "<li>The <mark>fuel cells</mark> &lt;script&gt; are hot. " in report.read_text("utf-8")
