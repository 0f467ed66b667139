"""PubMed as a source, against a loopback server that behaves as NCBI's does on a bad day."""

import re
import time
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, cycle
from threading import Thread
from urllib.parse import parse_qsl

import pytest

from termloom.engines.local import LocalEngine
from termloom.errors import TermloomError, UnavailableError
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.run import Run
from termloom.sources.pubmed import eutils, mirror, search
from termloom.store.lake import Lake
from tests.saved_files import pubmed_article

KEY = "0123secret"


class Eutils(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.requests.append((time.monotonic(), self.path, form))
        trouble = next(self.server.troubles)
        body = self.esearch(form) if self.path == "/esearch.fcgi" else self.efetch(form)
        said = {
            "429": f'{{"error":"API rate limit exceeded","api-key":"{KEY}"}}',
            "json": '{"error":"API rate limit exceeded"}',
            "error": f"<eSearchResult><ERROR>Backend failed for {KEY}</ERROR></eSearchResult>",
            "short": body[: len(body) // 2],
        }
        data = said.get(trouble, body).encode()
        self.send_response(int(trouble) if trouble.isdigit() else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if trouble == "cut" else data)

    def esearch(self, form):
        kind = form.get("datetype", "edat")
        low, high = form.get("mindate", "0"), form.get("maxdate", "9")
        day = re.search(r'"([\d/]+)"\[edat\]', form["term"])
        ids = [
            pmid
            for pmid, dates in self.server.records.items()
            if low <= dates[kind] <= high and (not day or dates["edat"] == day[1])
        ]
        listed = ids[: search.CAP][int(form["retstart"]) :][: min(int(form["retmax"]), 6_000)]
        items = "".join(f"<Id>{pmid}</Id>" for pmid in listed)
        found = f"<Count>{len(ids)}</Count><IdList>{items}</IdList>"
        return f"<eSearchResult>{found}{self.server.remarks}</eSearchResult>"

    def efetch(self, form):
        ids = [pmid for pmid in form["id"].split(",") if pmid not in self.server.withheld]
        articles = (pubmed_article(pmid, f"Trial {pmid}", ["It <i>went</i> well."]) for pmid in ids)
        return f"<PubmedArticleSet>{''.join(articles)}</PubmedArticleSet>"

    def log_message(self, *arguments):
        pass


def records(pmids, days=3_000):
    def day(number):
        return f"{date(2015, 1, 1) + timedelta(number):%Y/%m/%d}"

    return {str(pmid): {"edat": day(pmid % days), "pdat": day(pmid % 99)} for pmid in pmids}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv(eutils.KEY_VARIABLE, KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(eutils, "RETRY_SECONDS", (0, 0, 0))
    monkeypatch.setattr(eutils, "SPACING", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Eutils) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.records, server.withheld = records(range(1, 6)), set()
        server.requests, server.troubles, server.remarks = [], cycle(["200"]), ""
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def night(server, tmp_path):
    corpus = Corpus.parse({"name": "trials", "pubmed": {"query": "trial", "url": server.url}})
    numbers, finished = count(), [None]

    def refresh():
        server.requests.clear()
        run = Run(corpus, f"r{next(numbers)}", Lake(str(tmp_path), "trials"), "", finished[-1])
        note = ingest_changes(run)
        finished.append(run.id)
        return note, LocalEngine().collect(run.load("documents"))

    return refresh


def fetched(server):
    return {pmid for *_, form in server.requests if "id" in form for pmid in form["id"].split(",")}


def test_25000_records_arrive_whole_and_later_nights_fetch_only_the_new(server, night):
    server.records = records(range(1, 25_001))
    server.troubles = cycle(
        ["429", "200", "cut", "short", "200", "json", "200", "error", "502", "200"]
    )
    note, documents = night()
    assert sorted(documents["id"]) == sorted(server.records)
    assert documents.filter(id="7")["text"].item() == "Trial 7\n\nIt went well."

    new = records(range(30_000, 30_040))
    server.records |= new
    del server.records["7"]
    note, documents = night()
    assert fetched(server) == set(new)
    assert sorted(documents["id"]) == sorted(server.records)
    assert (note.fetched_records, note.parsed_files) == (40, 2)

    assert not night()[0].changed
    assert not fetched(server)


def test_one_day_over_the_cap_is_split_by_publication_date(server, night, monkeypatch):
    monkeypatch.setattr(search, "CAP", 20)
    server.records = records(range(1, 51), days=1)
    assert len(night()[1]) == 50


@pytest.mark.parametrize(("key", "rate"), [("", 3), (KEY, 10)])
def test_requests_keep_to_the_rate(server, monkeypatch, key, rate):
    monkeypatch.setattr(eutils, "SPACING", 1.1)
    monkeypatch.setenv(eutils.KEY_VARIABLE, key)
    client, began = eutils.Client(server.url, None), time.monotonic()
    for _ in range(rate + 1):
        search.matching_ids(client, "trial")
    assert server.requests[-1][0] - began > 1
    assert {(path, form.get("api_key", "")) for _, path, form in server.requests} == {
        ("/esearch.fcgi", key)
    }


def test_a_failed_night_keeps_what_it_fetched_and_hides_the_key(server, night, monkeypatch):
    monkeypatch.setattr(mirror, "FILE_RECORDS", 2)
    server.troubles = iter(["200", "200", *["error"] * 4, *["200"] * 9])
    with pytest.raises(UnavailableError, match=r"Backend failed for \*\*\*"):
        night()
    assert len(night()[1]) == 5
    assert fetched(server) == {"3", "4", "5"}


def test_a_record_that_never_comes_is_reported_and_asked_for_again(server, night):
    server.withheld = {"2"}
    assert [entry.source for entry in night()[0].set_aside] == ["PMID 2"]
    server.withheld = set()
    assert len(night()[1]) == 5


def test_a_query_that_suddenly_matches_nothing_fails_and_loses_nothing(server, night):
    night()
    before, server.records = server.records, {}
    with pytest.raises(TermloomError, match="no PubMed record matches"):
        night()
    server.records = before
    assert not night()[0].changed


@pytest.mark.parametrize(
    ("group", "kind"),
    [
        ("ErrorList", "FieldNotFound"),
        ("ErrorList", "PhraseNotFound"),
        ("WarningList", "QuotedPhraseNotFound"),
    ],
)
def test_a_query_that_pubmed_would_widen_is_refused(server, night, group, kind):
    server.remarks = f"<{group}><{kind}>statni</{kind}></{group}>"
    with pytest.raises(TermloomError, match="statni"):
        night()
    assert not fetched(server)
