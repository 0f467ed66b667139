import io
import re
from dataclasses import replace
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from lxml import etree, isoschematron
from rdflib import RDF, SKOS, Graph, Literal
from translate.storage.tbx import tbxfile, tbxunit
from typer.testing import CliRunner

from termloom.cli.main import app
from termloom.glossary import Heading
from termloom.glossary.articles import Article
from termloom.glossary.entries import TEXTS, Decision, Entry, Variant
from termloom.glossary.importing import read_glossary
from termloom.glossary.writing import write_glossary
from termloom.methods.terms.contexts import Context
from termloom.methods.terms.definitions import FoundDefinition
from tests.glossary.desk import Desk

ODD = '=R&D <b> "x" \\ ]]> 酒'
FULL = Entry(
    "1",
    (
        Variant("heart failure", "en", "preferred"),
        Variant("HF", "en", acronym=True),
        Variant("weak heart", "en", "deprecated"),
        Variant("Herzinsuffizienz", "de", "preferred"),
    ),
    (Decision("accepted", "editor", datetime(2030, 1, 2, tzinfo=UTC), "heart failure"),),
    definition=f"{ODD}\nmore",
    note="a note",
    subject="cardiology",
    part_of_speech="noun",
    other_definitions={"de": "Eine Schwäche."},
    definition_source="a.pdf, p. 2",
)
ARTICLES = [
    Article(FULL, "accepted", 1, 9, [Context("In\x0b", "heart failure", " it fails.", "a.txt")]),
    Article(
        Entry("2", (Variant(ODD, "en", "preferred"),)),
        "undecided",
        found_definitions=[FoundDefinition(ODD, f"It is {ODD}.", "b.pdf", "b.pdf", 3)],
    ),
    Article(
        Entry("3", (Variant("mild", "en", "preferred"),), part_of_speech="adjective"), "rejected"
    ),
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
    "langSec descrip definition": ".+",
    "termSec termNote partOfSpeech": "noun|verb|adjective|adverb|other",
    "termSec termNote termType": "fullForm|acronym|abbreviation|shortForm|variant|phrase",
    "termSec termNote administrativeStatus": "(preferred|admitted|deprecated)Term-admn-sts",
    "descripGrp descrip context": ".+",
    "descripGrp descrip definition": ".+",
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
    write_glossary(ARTICLES, Heading("my <terms>", "en", "R&D"), format, file)
    return file.getvalue()


@pytest.mark.parametrize("format", ["tbx", "martif"])
def test_tbx_follows_the_specification(format):
    assert_tbx_basic(written(format), format)


def assert_tbx_basic(termbase, format):
    space = "{urn:iso:std:iso:30042:ed-2}" if format == "tbx" else ""

    def name(element):
        assert element.tag.startswith(space)
        return element.tag.removeprefix(space) if space else RENAMED.get(element.tag, element.tag)

    root = ElementTree.fromstring(termbase)
    assert (root.get("type"), root.get("style")) == ("TBX-Basic", "dca" if space else None)
    for element in root.iter():
        children = "".join(f"{name(child)} " for child in element)
        assert re.fullmatch(CHILDREN.get(name(element), ""), children)
        if name(element) in ("tbx", "langSec"):
            assert element.get("{http://www.w3.org/XML/1998/namespace}lang") in ("en", "de")
        if name(element) == "conceptEntry":
            assert element.get("id")[0].isalpha()
        for child in element.findall("*[@type]"):
            values = CATEGORIES[f"{name(element)} {name(child)} {child.get('type')}"]
            assert re.fullmatch(values, child.text, re.DOTALL)


def test_tbx_is_valid_by_the_official_schemas(shared_data):
    assert_valid_by_the_official_schemas(written("tbx"), written("martif"), shared_data)


def assert_valid_by_the_official_schemas(tbx, martif, shared_data):
    def schema(name):
        return etree.parse(shared_data / "tbx" / name)

    current, martif = etree.fromstring(tbx), etree.fromstring(martif)
    etree.RelaxNG(schema("TBXcoreStructV03.rng")).assertValid(current)
    etree.RelaxNG(schema("TBXBasicRNGV02.rng")).assertValid(martif)
    etree.DTD(str(shared_data / "tbx/TBXBasiccoreStructV02.dtd")).assertValid(martif)
    # lxml has only XPath 1.
    rules = etree.tostring(schema("TBX-Basic_DCA.sch"), encoding="unicode")
    rules = rules.replace('queryBinding="xslt2"', "").replace("./local-name()", "local-name()")
    rules = rules.replace("matches(@target,'https?://.+')", "starts-with(@target,'http')")
    dialect = isoschematron.Schematron(etree.fromstring(rules), validate_schema=False)
    dialect.assertValid(current)
    assert not dialect.validate(etree.fromstring(tbx.replace(b"-admn-sts", b"")))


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
    assert [set(graph.objects(concept, role)) for role in roles] == [
        {Literal("HF", "en")},
        {Literal("weak heart", "en")},
        {Literal(FULL.definition, "en"), Literal("Eine Schwäche.", "de")},
    ]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "tbx", "martif"])
def test_an_export_can_be_imported(format):
    name = f"terms.{format.replace('martif', 'xml')}"
    rows = read_glossary(name, written(format), "en").entries
    assert [(row.variants[0].text, row.status or "accepted") for row in rows] == [
        (article.entry.headword, article.status) for article in ARTICLES
    ]
    desk = Desk()
    desk.take_in(name, written(format))
    entry = desk.entry("heart failure")
    assert [replace(v, by=None) for v in entry.in_language("en")] == FULL.in_language("en")
    assert [getattr(entry, name) for name in TEXTS] == [getattr(FULL, name) for name in TEXTS]
    assert [variant.text for variant in entry.translations] == ["Herzinsuffizienz"]
    assert entry.other_definitions == FULL.other_definitions


def test_extract_writes_tbx_and_a_report(tmp_path):
    source, tbx, report = (tmp_path / name for name in ("cells.txt", "a.tbx", "a.html"))
    source.write_text("It is new. The fuel cells <script> are hot. " + "It goes on and " * 40)
    asked = ["extract", source, "-o", tbx, "--report", report, "--language", "en"]
    assert CliRunner().invoke(app, list(map(str, asked))).exit_code == 0
    assert "fuel cell" in [unit.source for unit in File2019.parsestring(tbx.read_bytes()).units]
    assert "<li>The <mark>fuel cells</mark> &lt;script&gt; are hot. " in report.read_text("utf-8")
