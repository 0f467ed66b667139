import gzip
import os
import random
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import fsspec
import pytest

from termloom.errors import TermloomError
from termloom.sources import limits
from termloom.sources.passages import PASSAGE_CHARACTERS, cuts
from tests.saved_files import as_jsonl, as_pdf, as_xlsx, as_zip, reading, save, table, texts

JUNK = random.Random(0).randbytes(3_000)
ZEROS = b"0" * 2_000_000
ENTITIES = '<!DOCTYPE tmx [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><tmx>&b;</tmx>'
BAD = {
    "junk.txt": (JUNK, "binary data"),
    "junk.pdf": (JUNK, "is not PDF"),
    "empty.pdf": (b"", "is not PDF"),
    "junk.docx": (JUNK, "is not DOCX"),
    "junk.xlsx": (JUNK, "is not Excel"),
    "junk.parquet": (JUNK, "is not Parquet"),
    "junk.zip": (JUNK, "is not zip"),
    "junk.csv": (JUNK, "binary data"),
    "junk.jsonl": (JUNK, "binary data"),
    "cut.txt.gz": (gzip.compress(JUNK)[:-20], "is not gzip"),
    "cut.json": ('[\n{"text": "a"', "not valid JSON at line 2"),
    "scan.pdf": (as_pdf([]), "no text layer"),
    "locked.pdf": (as_pdf(["Secret"], password="x"), "password"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    "photo.png": (JUNK, "no reader for .png"),
    "bomb.txt.gz": (gzip.compress(ZEROS), "unpacks to over"),
    "bomb.zip": (as_zip({"a.txt": ZEROS}), "unpacks to over"),
    "bomb.docx": (as_zip({"word/document.xml": ZEROS}), "unpacks to over"),
    "bomb.xlsx": (as_zip({"xl/sharedStrings.xml": ZEROS}), "unpacks to over"),
    "sparse.xlsx": (as_xlsx(a=[[None] * n + ["x"] for n in range(200)]), "cells"),
    "bomb.tmx": (ENTITIES, "entities"),
    "entities.docx": (as_zip({"word/document.xml": ENTITIES}), "entities"),
    "french.tmx": ('<tmx><tu><tuv xml:lang="fr"><seg>eau</seg></tuv></tu></tmx>', "one of fr"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_set_aside_with_its_reason(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "FREE_CELLS", 10_000)
    content, reason = BAD[name]
    save(tmp_path, name, content)
    save(tmp_path, "good.txt", "The valve is open.")
    ((source, given),) = reading(tmp_path).set_aside
    assert source == name
    assert reason in given
    with pytest.raises(TermloomError, match=f"--strict.*{name}"):
        reading(tmp_path, strict=True)


def test_archives_inside_an_archive_share_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 3_000_000)
    members = {f"{number}.txt.gz": gzip.compress(ZEROS) for number in range(3)}
    path = save(tmp_path, "a.zip", as_zip(members | {"good.txt": "valve"}))
    assert [entry.source for entry in reading(path).set_aside] == [f"a.zip/{m}" for m in members]


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    os.truncate(save(tmp_path, "huge.txt", ""), 100 * limits.FILE_BYTES)
    with pytest.raises(TermloomError, match="limit of 1,000 MB"):
        reading(tmp_path)


@pytest.mark.parametrize(
    ("source", "message"),
    [("gone", "no file or folder"), ("*.pdf", "no file matches"), ("blank.txt", "no text")],
)
def test_nothing_to_read(tmp_path, source, message):
    save(tmp_path, "blank.txt", " \n")
    with pytest.raises(TermloomError, match=message):
        reading(tmp_path / source)


def test_each_file_is_read_once_and_clutter_never(tmp_path):
    for name in ["a.txt", "in/b [1].TXT", ".git/c.txt", ".hidden.txt", "~$lock.docx"]:
        save(tmp_path, name, name)
    (tmp_path / "in/loop").symlink_to(tmp_path)
    sources = [tmp_path, tmp_path / "a.txt", tmp_path / "*/*.TXT", tmp_path / "in/b [1].TXT"]
    assert table(*sources)["id"].to_list() == ["a.txt", "in/b [1].TXT"]
    assert table(*sources).equals(table(*reversed(sources)))
    assert not reading(*sources).set_aside


def test_only_ids_that_clash_are_prefixed(tmp_path):
    save(tmp_path, "a.jsonl", as_jsonl([{"id": 1, "text": "x"}, {"id": 2, "text": "y"}]))
    save(tmp_path, "b.jsonl", as_jsonl([{"id": 1, "text": "z"}, {"text": "w"}]))
    assert set(table(tmp_path)["id"]) == {"a.jsonl:1", "2", "b.jsonl:1", "b.jsonl:2"}


def test_identical_texts_are_counted_and_dropped_only_on_request(tmp_path):
    start = "The pump hums. " * 10_000
    for name, end in {"b.txt": "x", "a.txt": "x", "c.txt": "y"}.items():
        save(tmp_path, name, start + end)
    assert reading(tmp_path).duplicates == 1
    assert set(table(tmp_path)["id"]) == {"a.txt", "b.txt", "c.txt"}
    assert set(table(tmp_path, dedupe=True)["id"]) == {"a.txt", "c.txt"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("aa. bb\n\nc. d e", ["aa. bb", "c. d e"]),
        ("aaaaa. b cc dd", ["aaaaa.", "b cc dd"]),
        ("aaa bbb ccc ddd", ["aaa bbb", "ccc ddd"]),
        ("a" * 12, ["a" * 10, "aa"]),
    ],
)
def test_passages_end_at_the_best_boundary(text, expected):
    assert [text[start:end] for start, end in cuts(text, 10)] == expected


def test_a_long_document_is_passages_of_one_document(tmp_path):
    text = " ".join(f"Pump {number} hums." for number in range(20_000))
    rows = table(save(tmp_path, "a.txt", text))
    assert " ".join(rows["text"]) == text
    assert rows["part"].to_list() == [0, 1, 2, 3]
    assert rows["doc"].n_unique() == 1
    assert rows["text"].str.len_chars().max() <= PASSAGE_CHARACTERS


def test_stored_hashes_never_change(tmp_path):
    assert table(save(tmp_path, "a.txt", "pump")).select("doc", "passage").row(0) == (
        -1144375293845352508,
        -4926839368048062379,
    )


def test_urls(tmp_path):
    files = fsspec.filesystem("memory")
    files.pipe({"/readers/a.txt": b"pump", "/readers/in/b.md": b"*tank*", "/readers/.c": b"x"})
    assert table("memory://readers")["id"].to_list() == ["a.txt", "in/b.md"]
    assert texts("memory://readers/**/*.md") == ["tank"]
    archive = save(tmp_path, "a.zip", as_zip({"a.txt": "valve", "b.txt": "no"}))
    assert texts(f"zip://a*.txt::{archive}") == ["valve"]
    with pytest.raises(TermloomError, match="memory://gone"):
        reading("memory://gone")


def test_a_web_address_is_one_file_and_its_token_stays_out(tmp_path):
    save(tmp_path, "page.html", "<p>The pump. <a href=other.html>More</a>")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        rows = table(f"http://127.0.0.1:{server.server_port}/page.html?token=secret")
        server.shutdown()
    assert rows.select("id", "text").rows() == [("page.html", "The pump. More")]
