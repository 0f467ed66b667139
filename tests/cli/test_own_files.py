"""The files that the command writes, when they come back to it."""

import pytest
from typer.testing import CliRunner

import termloom
from termloom.cli.main import app
from termloom.cli.output import Output

TEXT = "The fuel cell stack is hot. A fuel cell (FC) needs hydrogen. Fuel cells need oxygen."


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    return tmp_path


@pytest.mark.parametrize(
    "writing",
    [
        "extract -o out.csv",
        "extract -o out.xlsx",
        "extract -o out.txt",
        "extract -o out",
        *(f"extract --format {format} -o out.txt" for format in ("csv", "jsonl", "tbx", "skos")),
        "keywords -o out.txt",
        "collocations -o out.txt",
        "extract -o out.jsonl",
        "extract --report out.html",
        "keywords -o out.tsv",
        "keywords --scope corpus -o out.csv",
        "collocations -o out.csv",
    ],
)
def test_a_result_left_among_the_documents_is_not_one(folder, writing):
    before = termloom.extract(folder)
    command, *options, name = writing.split()
    run(command, folder, *options, folder / name)
    with pytest.warns(UserWarning, match=f"{name}: Termloom wrote it"):
        assert termloom.extract(folder).equals(before)


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "xlsx", "tbx"])
def test_an_earlier_glossary_can_be_excluded(folder, ending):
    every, known = termloom.extract([TEXT])["term"].to_list(), folder / f"known.{ending}"
    run("extract", folder, "--top", 2, "-o", known)
    assert termloom.extract([TEXT], exclude=known)["term"].to_list() == every[2:]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("list.docx", b"PK\x03\x04" + bytes(range(32)) * 9, "not a text file"),
        ("list.csv", b"anode,1\ncathode,2\n", "no column is headed `term`"),
        ("list.jsonl", b'{"term": "anode"}\n[1]\n', "not a JSON object"),
    ],
)
def test_a_word_list_that_cannot_be_read_is_refused(folder, name, data, cause):
    (folder / name).write_bytes(data)
    with pytest.raises(termloom.UsageError, match=cause):
        termloom.extract([TEXT], exclude=folder / name)


@pytest.mark.parametrize("ending", ["xlsx", "tbx"])
def test_evaluate_refuses_what_it_would_score_as_nothing(folder, ending):
    run("extract", folder, "-o", folder / f"run.{ending}")
    with pytest.raises(termloom.TermloomError):
        run("evaluate", folder / f"run.{ending}", "--gold", folder / "a.txt")


def test_a_failure_leaves_the_earlier_file(folder):
    with pytest.raises(ZeroDivisionError), Output("csv", folder / "a.txt").opened() as file:
        file.write(b"half")
        raise ZeroDivisionError
    assert (folder / "a.txt").read_text() == TEXT
