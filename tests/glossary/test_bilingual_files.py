"""Translations in every format that a glossary is exported in, and importing them again."""

import csv
import io
import random
from dataclasses import replace

import polars as pl
import pytest
from rdflib import SKOS, Graph, Literal
from translate.storage.omegat import OmegaTFile
from translate.storage.tbx import tbxfile

from termloom.errors import UsageError
from termloom.glossary.checking.rules import rules_of_file
from termloom.glossary.importing import read_glossary
from termloom.glossary.snapshot import Glossary
from termloom.methods.terms.translations.tables import TRANSLATED
from tests.glossary.desk import IMPORTABLE, Desk, term_table
from tests.glossary.test_formats import assert_tbx_basic, assert_valid_by_the_official_schemas

TERMS = {
    "valve": ["valve", "valves"],
    "heat pump": ["heat pump"],
    "commit": ["commit"],
    "tap": ["tap"],
}
FOUND = {
    "valve": {"Ventil": [], "Klappe": []},
    "heat pump": {"Wärmepumpe": ["WP"]},
    "commit": {"Commit": []},
}


@pytest.fixture
def desk():
    terms = term_table(TERMS, {"heat pump": ["HP"]})
    counts = {"frequency": 2, "score": 0.9}
    translations = [
        [
            {"term": text, "headword": text, "variants": [text], "acronyms": acronyms, **counts}
            for text, acronyms in FOUND.get(key, {}).items()
        ]
        for key in TERMS
    ]
    rows = terms.rows.with_columns(
        pl.Series("translations", translations, TRANSLATED["translations"])
    )
    desk = Desk()
    desk.glossary = Glossary.of(replace(terms, rows=rows, target="de"))
    return desk


def translations(desk, headword):
    (article,) = (each for each in desk.articles() if each.entry.headword == headword)
    _, *others = article.languages.values()
    return [(v.text, v.chosen_usage) for variants in others for v in variants]


def edited(desk, term, **cells):
    rows = list(csv.DictReader(desk.export("csv")[1].decode().splitlines()))
    writer = csv.DictWriter(file := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(row | cells for row in rows if row["term"] == term)
    return file.getvalue()


def test_a_translation_is_preferred_only_once_a_person_has_said_so(desk):
    desk.decide("valve", "accepted")
    desk.translate("heat pump", "Wärmepumpe")
    for format in ("tbx", "martif"):
        termbase = desk.export(format)[1]
        assert_tbx_basic(termbase, format)
        entries = read_glossary("a.tbx", termbase, "en").entries
        assert {v.text: v.usage for e in entries for v in e.variants if v.language == "de"} == {
            "Ventil": None,
            "Klappe": None,
            "Wärmepumpe": "preferred",
            "Commit": None,
        }
    graph = Graph().parse(data=desk.export("skos")[1], format="turtle")
    preferred = graph.objects(None, SKOS.prefLabel)
    assert [str(label) for label in preferred if label.language == "de"] == ["Wärmepumpe"]
    assert (None, SKOS.altLabel, Literal("Ventil", "de")) in graph
    table = pl.read_excel(desk.export("xlsx")[1])
    assert table.select("translation_de", "status_de", "variants_de").rows() == [
        ("Ventil", "unconfirmed", "Klappe"),
        ("Wärmepumpe", "preferred", None),
        ("Commit", "unconfirmed", None),
        (None, None, None),
    ]


def test_bilingual_termbases_are_valid(desk, shared_data):
    desk.translate("valve", "Hahn", "deprecated")
    assert_valid_by_the_official_schemas(
        desk.export("tbx")[1], desk.export("martif")[1], shared_data
    )


def test_translate_toolkit_finds_source_and_target(desk):
    desk.translate("valve", "Ventil", "deprecated")
    desk.decide("commit", "rejected")
    units = tbxfile.parsestring(desk.export("martif")[1]).units
    assert [(unit.source, unit.target) for unit in units if unit.target] == [
        ("valve", "Klappe"),
        ("heat pump", "Wärmepumpe"),
    ]
    units = OmegaTFile.parsestring(desk.export("omegat")[1]).units
    assert [(unit.source, unit.target) for unit in units] == [
        ("valve", "Klappe"),
        ("heat pump", "Wärmepumpe"),
        ("heat pump", "WP"),
        ("HP", "WP"),
    ]


def test_machine_translation_gets_one_confirmed_pair_for_each_term(desk):
    desk.decide("heat pump", "accepted")
    with pytest.raises(UsageError, match="no accepted term has a confirmed translation in de"):
        desk.export("mt")
    desk.decide("valve", "accepted")
    desk.translate("valve", "Ventil", "admitted")
    desk.translate("valve", "Klappe")
    desk.translate("commit", "Commit")
    assert desk.export("mt")[1] == b"valve\tKlappe\n"


@pytest.mark.parametrize("seed", range(12))
def test_importing_an_export_changes_nothing(desk, seed):
    chance = random.Random(seed)
    for key in chance.choices(list(TERMS), k=seed):
        text = chance.choice([*FOUND.get(key, ()), "Hahn", "=a; b", 'der "Hahn"'])
        desk.translate(key, text, chance.choice(["preferred", "admitted", "deprecated", None]))
    for key in chance.sample(list(TERMS), seed % 4):
        desk.decide(key, chance.choice(["accepted", "accepted", "rejected"]))
    desk.add("gasket", "A seal.\nIt is flat.")
    desk.translate("gasket", "Dichtung")
    before = desk.glossary.entries
    for format in (*IMPORTABLE, "omegat", "mt"):
        name, data = desk.export(format)
        assert {report.result for report in desk.take_in(name, data)} == {"kept"}, format
        assert desk.glossary.entries == before


@pytest.mark.parametrize("format", IMPORTABLE)
def test_a_corpus_with_no_aligned_text_keeps_every_language(desk, format):
    table = "English,German,French,Definition (FR),translation_no\n"
    desk.take_in("a.csv", table + "tap,Hahn,robinet,Il ferme.,kran\n")
    desk.decide("valve", "accepted")
    other = Desk(TERMS)
    other.take_in(*desk.export(format))
    for term in ("tap", "valve", "commit"):
        assert translations(other, term) == translations(desk, term) != []
    assert other.entry("tap").other_definitions == {"fr": "Il ferme."}
    assert [v.language for v in other.entry("tap").translations] == ["de", "fr", "no"]
    assert {report.result for report in other.take_in(*other.export(format))} == {"kept"}


@pytest.mark.parametrize(
    ("cells", "result"),
    [
        ({"status": "accepted"}, [("Ventil", None), ("Klappe", None)]),
        ({"status_de": "preferred"}, [("Ventil", "preferred")]),
        ({"status_de": "yes"}, [("Ventil", "preferred")]),
        ({"status_de": "deprecated"}, [("Klappe", None), ("Ventil", "deprecated")]),
        ({"status_de": "no"}, [("Klappe", None), ("Ventil", "deprecated")]),
        ({"translation_de": "Hahn"}, [("Hahn", "preferred")]),
        ({"translation_de": "Klappe"}, [("Klappe", "preferred")]),
        ({"translation_de": ""}, [("Klappe", None)]),
        ({"translation_de": "", "variants_de": ""}, []),
        ({"deprecated_de": "Klappe"}, [("Ventil", None), ("Klappe", "deprecated")]),
        ({"variants_de": "Hahn"}, [("Hahn", "admitted"), ("Ventil", None)]),
        ({"as_found": ""}, [("Ventil", None), ("Klappe", None)]),
    ],
)
def test_an_edit_is_told_from_an_untouched_cell(desk, cells, result):
    file = edited(desk, "valve", **cells)
    desk.take_in("a.csv", file)
    assert translations(desk, "valve") == result
    assert [report.result for report in desk.take_in("a.csv", file)] == ["kept"]


def test_a_check_approves_only_confirmed_translations(desk):
    file = edited(desk, "valve", status="accepted", status_de="preferred")
    (rule,) = rules_of_file(read_glossary("a.csv", file.encode(), "en").entries)
    assert rule.approved("de") == ["Ventil"]


def test_a_file_replaces_a_chosen_translation_only_when_told_to(desk):
    desk.translate("valve", "Ventil", by="reviewer")
    file = edited(desk, "valve", translation_de="Hahn")
    (report,) = desk.take_in("a.csv", file)
    assert (report.result, translations(desk, "valve")) == ("conflict", [("Ventil", "preferred")])
    desk.take_in("a.csv", file, overwrite=True)
    assert translations(desk, "valve") == [("Hahn", "preferred"), ("Ventil", "admitted")]


def test_untouched_cells_of_an_old_export_overrule_nobody(desk):
    file = edited(desk, "valve", note="Brass.")
    desk.translate("valve", "Ventil", None, by="reviewer")
    desk.edit("valve", by="reviewer", values={"headword": "stop valve"}, was={"headword": "valve"})
    (report,) = desk.take_in("a.csv", file, overwrite=True)
    assert (report.result, desk.entry("valve").note) == ("changed", "Brass.")
    assert translations(desk, "stop valve") == [("Klappe", None)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_translator_s_own_omegat_glossary(desk, encoding):
    lines = ["# Glossary in tab-separated format", "valve\tVentil\topen, shut, or half", ""]
    lines += ["valve\tHahn", "gasket\tDichtung\t", "washer"]
    desk.take_in("glossary.txt", "\r\n".join(lines).encode(encoding))
    assert translations(desk, "valve") == [("Ventil", "preferred"), ("Hahn", "admitted")]
    assert translations(desk, "gasket") == [("Dichtung", "preferred")]
    assert (desk.status("washer"), desk.entry("valve").note) == ("accepted", "open, shut, or half")


def test_pairs_in_an_unknown_language_are_refused_with_the_remedy():
    with pytest.raises(UsageError, match="no target language; add a first line"):
        Desk(TERMS).take_in("glossary.txt", "valve\tVentil\n")
    with pytest.raises(UsageError, match="name the other with --target"):
        Desk(TERMS).export("omegat")
