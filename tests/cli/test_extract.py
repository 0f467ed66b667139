import csv
import io
import json
import subprocess
import sys
from io import BytesIO

import polars as pl
import pytest

import termloom
from termloom.glossary.row_formats import write_rows, write_xlsx
from termloom.methods.terms.tables import TERMS
from tests.command import run

TEXTS = ["The fuel cell stack is hot. Fuel cells are quiet.", "A fuel cell (FC) needs hydrogen."]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts").mkdir()
    for number, text in enumerate(TEXTS):
        (tmp_path / "texts" / f"{number}.txt").write_text(text)
    return tmp_path / "texts"


def test_json_lines_are_the_rows_of_the_library(folder):
    done = run("extract", folder, "--format", "jsonl")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert rows == termloom.extract(folder).to_dicts() == termloom.extract(TEXTS).to_dicts()
    assert list(rows[0]) == TERMS.names()
    assert (rows[0]["term"], rows[0]["normalized"]) == ("fuel cell", 1)
    assert "2 documents" in done.stderr and "minimum frequency 1" in done.stderr


@pytest.mark.server
def test_the_spark_engine_starts_a_session_of_its_own(folder, monkeypatch):
    monkeypatch.delenv("SPARK_CONNECT_MODE_ENABLED", raising=False)  # a Connect session sets it
    arguments = ["extract", folder, "--metric", "frequency", "--format", "jsonl"]
    command = [sys.executable, "-m", "termloom", *arguments, "--engine", "spark"]
    assert subprocess.check_output(command, text=True) == run(*arguments).stdout != ""


def test_a_table_is_the_default(folder):
    lines = run("extract", folder, "--top", 2).stdout.splitlines()
    assert len(lines) == 3 and lines[1].split()[:3] == ["1", "fuel", "cell"]


def test_the_output_file_names_the_format_and_can_be_evaluated(folder, tmp_path):
    (tmp_path / "gold.txt").write_text("fuel cell\nFC\nfuel cells\nanode\n")
    assert run("extract", folder, "--top", 1, "-o", tmp_path / "terms.CSV").stdout == ""
    done = run(
        "evaluate", tmp_path / "terms.CSV", "--gold", tmp_path / "gold.txt", "--format", "jsonl"
    )
    assert json.loads(done.stdout) == {
        "p@100": 0.03, "p@500": 0.006, "ap": 0.75, "best_f1": 0.857, "f1": 0.857, "recall": 0.75,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["{folder}/nowhere"], 1, "nowhere"),
        (["{folder}/../empty"], 1, "empty"),
        (["{folder}", "--metric", "best"], 2, "unknown metric 'best'; choose from termhood"),
        (["{folder}", "--top", "0"], 2, "above 0"),
        (["{folder}", "--language", "fi"], 2, "spacy:MODEL"),
        (["{folder}", "--exclude", "absent.txt"], 2, "absent.txt"),
        (["{folder}", "--min-frequency", "99"], 1, "--min-frequency"),
        (["{folder}", "--format", "csv", "-o", "{folder}/a.xlsx"], 2, "Excel cannot open"),
        (["{folder}/0.txt", "-o", "{folder}/0.txt"], 2, "is an input"),
        (["{folder}", "-o", "{folder}/0.txt"], 2, "is an input"),
        (["{folder}/*.txt", "--report", "{folder}/0.txt"], 2, "is an input"),
    ],
)
def test_a_mistake_gets_one_line(folder, arguments, code, words):
    (folder.parent / "empty").mkdir()
    done = run("extract", *(argument.format(folder=folder) for argument in arguments))
    assert (done.returncode, done.stdout) == (code, "")
    assert words in done.stderr and len(done.stderr.splitlines()) == 1


def test_the_local_path_imports_nothing_heavy(folder):
    heavy = {"nltk", "spacy", "pyspark", "pandas", "pymongo", "airflow", "wordfreq"}
    command = [sys.executable, "-X", "importtime", "-m", "termloom", "extract", folder]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "polars" in imported and not heavy & imported


def test_text_stays_text_in_a_spreadsheet():
    rows = pl.DataFrame({"term": ["=1+1", "a, b"], "score": [-1.0, 2.0]})
    write_rows(rows, "csv", written := BytesIO())
    assert list(csv.reader(written.getvalue().decode().splitlines()))[1:] == [
        ["'=1+1", "-1.0"],
        ["a, b", "2.0"],
    ]
    write_xlsx(rows, file := io.BytesIO())
    assert pl.read_excel(file.getvalue())["term"].to_list() == ["=1+1", "a, b"]


def test_the_library_does_not_guess_what_a_string_is(folder):
    with pytest.raises(termloom.UsageError, match="lone string"):
        termloom.extract(str(folder))
    with pytest.raises(termloom.UsageError, match="no such setting"):
        termloom.extract(TEXTS, metrik="c_value")


def test_the_library_takes_frames():
    frame = pl.DataFrame({"Text": TEXTS})
    expected = termloom.extract(TEXTS)
    assert termloom.extract(frame).equals(expected)
    assert termloom.extract(frame.to_pandas()).equals(expected)


@pytest.mark.parametrize("language", ["French", "FR", "fr-BE", "fr_FR"])
def test_a_language_may_be_named_as_translators_name_it(language):
    texts = ["Les angles de calage changent. Un angle de calage suffit."]
    assert termloom.extract(texts, language=language).equals(termloom.extract(texts, language="fr"))


@pytest.mark.parametrize("command", [[], ["extract"]])
def test_help_shows_no_python_types(command):
    text = run(*command, "--help").stdout
    assert "Usage" in text and "<" not in text


@pytest.mark.parametrize("name", ["terms.csv", "terms.jsonl", "terms.xlsx", "terms.tbx"])
def test_an_earlier_result_among_the_documents_is_replaced(tmp_path, name):
    (tmp_path / "pump.txt").write_text("The heat pump warms the water.")
    result, report = tmp_path / name, tmp_path / "report.html"
    assert run("extract", tmp_path, "-o", result, "--report", report).returncode == 0
    before = result.read_bytes()
    (tmp_path / "valve.txt").write_text("An expansion valve lowers the pressure.")
    assert run("extract", tmp_path, "-o", result, "--report", report).returncode == 0
    assert result.read_bytes() != before and "expansion valve" in report.read_text()
