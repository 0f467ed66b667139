"""Writing a result destroys nothing of the user's."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from termloom.cli.writing import writing
from termloom.errors import UsageError
from tests.cli.test_own_files import TEXT, run

MINE = "term\nhydrogen\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path / "home"))
    for name in ("docs", "lists"):
        Path(name).mkdir()
    Path("docs/a.txt").write_text(TEXT)
    Path("lists/mine.csv").write_text(MINE)


def termloom(*arguments, **options):
    command = [sys.executable, "-m", "termloom", *arguments]
    return subprocess.run(
        command, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    )


FLAGS = ("exclude", "stopwords", "reference", "context-words", "filters", "tagger")
BOOTCAT = "bootcat grown --search-url http://127.0.0.1:1 --seed a --seed b --seed c"


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    "command",
    [
        *(f"extract docs --{flag} lists/mine.csv -o" for flag in FLAGS),
        "extract docs --exclude lists/mine.csv --report",
        "extract docs --reference lists -o",
        "extract lists/mine.csv -o",
        "extract lists -o",
        "extract */*.csv -o",
        "keywords docs --stopwords lists/mine.csv -o",
        "collocations docs --stopwords lists/mine.csv -o",
        "evaluate docs/a.txt --gold lists/mine.csv -o",
        "train-tagger lists -o",
        "train-tagger docs --test lists/mine.csv -o",
        f"{BOOTCAT} --seeds lists/mine.csv -o",
        f"{BOOTCAT} --exclude lists/mine.csv -o",
    ],
)
def test_no_output_replaces_an_input(command, link):
    if link:
        link("lists/mine.csv", "out.csv")
    with pytest.raises(UsageError, match="is an input"):
        run(*command.split(), "out.csv" if link else "lists/mine.csv")
    assert Path("lists/mine.csv").read_text() == MINE


def test_a_file_that_the_shell_feeds_in_is_an_input():
    with Path("docs/a.txt").open() as text:
        assert b"is an input" in termloom("extract", "-", "-o", "docs/a.txt", stdin=text).stderr


@pytest.mark.parametrize("name", ["o.txt", "o.csv", "o.jsonl", "o.xlsx", "o.tbx", "o.ttl"])
def test_an_earlier_result_is_replaced_without_listing_the_corpus_again(name, monkeypatch):
    run("extract", "docs", "-o", f"docs/{name}")
    monkeypatch.setattr("termloom.cli.overwriting._is_document", None)
    assert run("extract", "docs", "-o", f"docs/{name}").exit_code == 0


@pytest.mark.parametrize(
    ("flag", "name"), [("-o", "o.csv"), ("-o", "o.xlsx"), ("--report", "o.html")]
)
def test_a_full_disk_keeps_the_earlier_file(flag, name):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    Path(name).write_text("good")
    done = termloom("extract", "docs", flag, name, preexec_fn=fill_disk, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(f"termloom: cannot write {name} (")
    assert done.stderr.count("\n") == 1
    assert Path(name).read_text() == "good"
    assert {path.name for path in Path().iterdir()} == {"docs", "lists", name}


def test_a_link_stays_and_its_file_keeps_its_permissions():
    target, link = Path("lists/mine.csv"), Path("link.csv")
    target.chmod(0o640)
    link.symlink_to(target)
    with writing(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)


def test_a_pipe_is_written_to():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        with writing(Path("pipe")) as file:
            file.write(b"rows")
        assert pipe.read() == "rows"


def test_dev_stdout_adds_to_the_file_that_the_shell_opened():
    with Path("lists/mine.csv").open("a") as log:
        termloom("extract", "docs", "-o", "/dev/stdout", "--format", "csv", stdout=log)
    assert Path("lists/mine.csv").read_text().startswith(f"{MINE}rank,term")


def test_names_that_are_not_utf8():
    document, report = Path(os.fsdecode(b"caf\xe9.txt")), Path(os.fsdecode(b"r\xe9.html"))
    document.write_text(TEXT)
    run("extract", document, "--report", report, "-o", "o.ttl")
    assert "fuel cell" in report.read_text() and "fuel cell" in Path("o.ttl").read_text()
