import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest

from termloom.sources.locations import redacted, unique_label
from tests.pipeline.test_ingest import Nights
from tests.saved_files import save, table


class Articles(BaseHTTPRequestHandler):
    """Every article has the same path, size and ETag."""

    def do_GET(self):
        body = f"<html><p>Pump {parse_qs(urlsplit(self.path).query)['id'][0]}</p></html>".encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Articles) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("page", ["get.php", "a.html", ""])
def test_urls_that_differ_only_in_their_query_are_different_files(tmp_path, host, page):
    def night(*ids):
        nights.sources = [f"http://me:secret@{host}/{page}?id={n}&token=secret" for n in ids]
        note = nights.ingest()
        rows = nights.rows(nights.base, "documents", "text")
        assert rows["text"].to_list() == [f"Pump {n}" for n in ids]
        assert rows["doc"].n_unique() == rows["id"].n_unique() == note.documents == len(ids)
        assert "secret" not in str(rows.rows())
        return rows["id"].to_list(), note.parsed_files

    nights = Nights(tmp_path, [])
    names, _ = night(1, 2, 3)
    assert table(*nights.sources).sort("text")["id"].to_list() == names
    assert night(2, 3) == (names[1:], 0)
    night(4)
    night(5)
    assert not any("secret" in note.read_text() for note in tmp_path.rglob("*.json"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_names_that_print_alike_are_different_files(tmp_path):
    save(tmp_path, os.fsdecode(b"a\xff.txt"), "pump")
    save(tmp_path, r"a\udcff.txt", "tank")
    rows = table(tmp_path)
    assert rows["doc"].n_unique() == rows["id"].n_unique() == 2


@pytest.mark.parametrize(
    ("location", "label"),
    [
        ("https://me:secret@host/a.txt?token=secret", "https://host/a.txt"),
        ("HTTPS://host/a.txt#secret", "HTTPS://host/a.txt"),
        ("zip://a?.txt::https://me:secret@host/a.zip?secret", "zip://a?.txt::https://host/a.zip"),
        ("abfs://box/a.txt?sig=secret", "abfs://box/a.txt"),
        ("notes/why?a=b.txt", "notes/why?a=b.txt"),
    ],
)
def test_secrets_are_redacted(location, label):
    assert redacted(location) == label


@pytest.mark.parametrize("url", ["ftp://me:{}@host/a.txt", "https://host/a?id=1&password={}"])
def test_a_label_does_not_depend_on_a_password(url):
    assert unique_label(url.format("one")) == unique_label(url.format("two"))
