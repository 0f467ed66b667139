"""The workbook of `extract`: handing it to someone, and taking it back with their edits."""

import json
import shutil
import subprocess
from zipfile import ZipFile

import polars as pl
import pytest

import termloom
from termloom.glossary.importing import read_glossary
from termloom.methods.terms.tables import TERMS
from tests.command import run
from tests.glossary.desk import Desk
from tests.manual import ROOT

PAGES = [
    "A heat pump (HP) is a machine that moves heat into a house. Two heat pumps are quiet.",
    "The evaporator is a coil that takes in warmth. The evaporator feeds the compressor. "
    "A buffer tank is a vessel that stores hot water. The tumor and the tumours are unrelated.",
]
DEFINED = "a machine that moves heat into a house"


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/manual.txt").write_text("\f".join(PAGES))
    return tmp_path / "texts"


@pytest.fixture
def sheet(texts):
    assert run("extract", texts, "--definitions", "-o", texts.parent / "a.xlsx").returncode == 0
    return texts.parent / "a.xlsx"


def fill_in(sheet, edits, added=()):
    """As a person would who also sorts the rows."""
    rows = pl.read_excel(sheet, infer_schema_length=0).sort("headword").to_dicts()
    assert edits.keys() <= {row["headword"] for row in rows}
    rows = [*added, *(row | edits.get(row["headword"], {}) for row in rows)]
    pl.DataFrame(rows, infer_schema_length=None).write_excel(sheet)


def termbase(texts, sheet, *options):
    done = run("extract", texts, "--glossary", sheet, "--format", "tbx", *options)
    assert done.returncode == 0 and "skipped" not in done.stderr, done.stderr
    entries = read_glossary("a.tbx", done.stdout.encode(), "en").entries
    return {entry.variants[0].text: entry for entry in entries}, done.stdout


def test_the_sheet_has_what_a_client_needs_and_what_programs_read(texts, sheet):
    table = pl.read_excel(sheet)
    row = table.row(by_predicate=pl.col("headword") == "evaporator", named=True)
    assert (row["status"], row["source"], row["page"]) == ("undecided", "manual.txt", 2)
    assert "evaporator" in row["example"] and "takes in warmth" in row["definition"]
    assert row["definition_status"] == "found in the text"
    run("extract", texts, "-o", plain := sheet.with_suffix(".csv"))
    assert pl.read_csv(plain).columns == TERMS.names()
    texts_only = [name for name in TERMS if name not in ("score", "normalized")]
    assert table.select(texts_only).rows() == pl.read_csv(plain).select(texts_only).rows()
    assert b'"accepted,rejected,undecided"' in ZipFile(sheet).read("xl/worksheets/sheet1.xml")


def test_the_edits_come_back(texts, sheet):
    accepted = {"status": "accepted"}
    edits = {
        "heat pump": {**accepted, "headword": "heat-pump unit", "acronyms": None, "note": "Ours."},
        "evaporator": {**accepted, "definition": "Where the refrigerant boils."},
        "buffer tank": {**accepted, "definition_status": "adopted", "deprecated": "boiler"},
        "compressor": {"status": "rejected"},
        "tumour": {**accepted, "variants": "tumours; growth"},
    }
    fill_in(sheet, edits, [{"headword": "defrost cycle", **accepted}])
    entries, text = termbase(texts, sheet, "--accepted")
    assert {term: [v.text for v in entry.variants[1:]] for term, entry in entries.items()} == {
        "heat-pump unit": ["heat pump"],
        "evaporator": [],
        "buffer tank": ["boiler"],
        "tumour": ["growth"],
        "defrost cycle": [],
    }
    assert entries["evaporator"].definition == "Where the refrigerant boils."
    assert entries["buffer tank"].definition_source == "manual.txt, p. 2"
    # Nobody touched this definition, so it is passed on as one that was only found.
    assert entries["heat-pump unit"].definition is None
    assert f'{DEFINED}</descrip><admin type="source">Found in the text' in text
    assert text == termbase(texts, sheet, "--accepted")[1]

    rows = termloom.extract(texts, glossary=sheet)
    printed = run("extract", texts, "--glossary", sheet, "--format", "jsonl").stdout
    assert rows.to_dicts() == list(map(json.loads, printed.splitlines()))
    statuses = dict(rows.select("term", "status").iter_rows())
    assert [statuses[term] for term in ("evaporator", "compressor", "coil")] == [
        "accepted",
        "rejected",
        "undecided",
    ]


def test_reviewed_terms_outlast_the_corpus_and_a_second_round(texts, sheet):
    edits = {
        "heat pump": {"status": "accepted"},
        "evaporator": {"status": "accepted", "definition": None},
        "compressor": {"status": "rejected"},
    }
    fill_in(sheet, edits)
    (texts / "manual.txt").write_text(PAGES[1])
    second = sheet.with_name("b.xlsx")
    run("extract", texts, "--glossary", sheet, "--definitions", "--top", 1, "-o", second)
    assert pl.read_excel(second).row(-1, named=True)["rank"] is None
    entries, text = termbase(texts, second, "--definitions")
    assert [v.text for v in entries["heat pump"].variants] == ["heat pump", "HP"]
    assert entries["compressor"].status == "rejected" and "machine" not in entries
    assert DEFINED in text and '"definition">a coil' not in text


def test_spark_applies_a_glossary_alike(sheet, spark):
    fill_in(sheet, {"coil": {"status": "accepted"}}, [{"headword": "fan", "status": "accepted"}])
    frame, options = pl.DataFrame({"text": PAGES}), {"glossary": sheet, "accepted": True}
    given = spark.createDataFrame(frame.rows(), "text string")
    rows = termloom.extract(given, metric="frequency", **options).toArrow().to_pylist()
    assert rows == termloom.extract(frame, metric="frequency", **options).to_dicts()
    assert [(row["term"], row["frequency"]) for row in rows] == [("coil", 1), ("fan", 0)]


def test_a_copied_row_is_a_new_term(texts, sheet):
    row = pl.read_excel(sheet, infer_schema_length=0).filter(headword="heat pump").to_dicts()[0]
    copy = row | {"headword": "defrost cycle", "status": "accepted"}
    fill_in(sheet, {"heat pump": {"status": "accepted"}}, [copy])
    entries, text = termbase(texts, sheet, "--accepted")
    assert [len(entries[term].variants) for term in ("heat pump", "defrost cycle")] == [2, 1]
    assert text.count(f'"definition">{DEFINED}') == 1


def test_the_import_page_takes_only_the_rows_that_were_touched(sheet):
    fill_in(sheet, {"evaporator": {"status": "accepted"}, "coil": {"status": None}})
    desk = Desk({"evaporator": ["evaporator"]})
    desk.take_in("a.xlsx", sheet.read_bytes())
    assert [(e.headword, e.definition) for e in desk.glossary.search()] == [("evaporator", "")]


def test_mistakes_are_named(texts, sheet):
    def refusal(*options):
        done = run("extract", texts, *options)
        assert done.returncode and not done.stdout
        return done.stderr

    assert "is an input" in refusal("--glossary", sheet, "-o", sheet)
    assert "is an input" in refusal("--glossary", sheet, "--report", sheet)
    assert "add --glossary" in refusal("--accepted")
    assert "accepts no term" in refusal("--glossary", sheet, "--accepted")
    assert "add --target" in refusal("--format", "omegat")
    fill_in(sheet, {"coil": {"status": "?"}})
    assert "may hold someone's work" in refusal("-o", sheet)
    fill_in(sheet, {"coil": {"status": None, "example": "A better one."}})
    assert "edited example in row" in run("extract", texts, "--glossary", sheet).stderr
    fill_in(sheet, {"coil": {"as_found": "[1]"}})
    assert "changed in the column as_found" in refusal("--glossary", sheet)


@pytest.mark.server
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_the_round_trip_through_libreoffice(tmp_path):
    def convert(path, ending):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", ending, path.name]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
        return path.with_suffix(f".{ending}")

    memory = ROOT / "examples/heat-pump-manual.tmx"
    run("extract", memory, "--target", "de", "-o", tmp_path / "a.xlsx")
    flat = convert(tmp_path / "a.xlsx", "fods")
    rows = flat.read_text("utf-8").split("<table:table-row ")
    for term, typed in {"heat pump": "Wärmepumpe", "compressor": "Kältekompressor"}.items():
        at = next(n for n, row in enumerate(rows) if f"<text:p>{term}</text:p>" in row)
        rows[at] = (
            rows[at].replace(">undecided<", ">accepted<").replace(">Verdichter<", f">{typed}<")
        )
    (tmp_path / "b.fods").write_text("<table:table-row ".join(rows), "utf-8")
    saved = convert(tmp_path / "b.fods", "xlsx")
    entries, _ = termbase(memory, saved, "--accepted")
    assert {term: [(v.text, v.usage) for v in e.variants[1:]] for term, e in entries.items()} == {
        "compressor": [("Kältekompressor", "preferred")],
        "heat pump": [("Wärmepumpe", None)],
    }
