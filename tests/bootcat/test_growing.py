import json
import random
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

import polars as pl
import pytest

import termloom
from termloom import progress
from termloom.bootcat import report
from termloom.bootcat.page_filter import filter_pages
from termloom.bootcat.project import Project
from termloom.bootcat.seeds import SEED_METRICS, draw_tuples
from termloom.errors import TermloomError
from termloom.pipeline.corpus import load_corpus
from termloom.text.frequencies import zipf
from termloom.text.languages import find_language
from tests.bootcat import corpora
from tests.bootcat.corpora import HOTEL_SEEDS, LOOPBACK, WIND_SEEDS, documents, run
from tests.bootcat.web import as_json, build_web, by_topic, serve


@pytest.fixture
def web():
    with serve() as site:
        build_web(site, corpora.own_topics("en"), "en")
        yield site


@pytest.fixture
def wind(web):
    return {"seeds": WIND_SEEDS, "search_url": web.url, "queries": 4, "pages": 4, **LOOPBACK}


def share(project, topic):
    urls = documents(project)["url"]
    return by_topic(urls)[topic] / len(urls)


def grammar_among(terms):
    endings = (*"がをにへとでのはも", "です", "ます", "した", "ください")
    stop_words = find_language("ja").stop_words
    return [term for term in terms if term.endswith(endings) or term in stop_words]


def test_three_rounds_on_a_small_japanese_web_give_hotel_pages(tmp_path):
    project = corpora.grown(tmp_path, corpora.own_topics("ja"), "ja", HOTEL_SEEDS, pages=4)
    pages = documents(project)
    assert share(project, "hotel") >= 0.9
    assert len(pages) == pages["text"].n_unique() >= 30
    assert not pages["text"].str.contains("サイトマップ|無断転載|\ufffd").any()
    assert not pages["url"].str.contains("secret|broken|gone").any()
    assert pages["query"].str.count_matches(" ").unique().to_list() == [2]
    assert pages["round"].min() == 1 and pages["date"].str.contains(r"^\d{4}-\d\d-\d\dT").all()
    terms = [term["term"] for term in project.rounds()[2]["terms"]]
    assert {"貸切風呂", "会席料理", "女将"} <= set(terms)
    assert grammar_among(terms) == []


def test_three_rounds_on_the_japanese_data_give_hotel_pages(tmp_path, shared_data):
    project = corpora.grown(tmp_path, corpora.japanese_topics(shared_data), "ja", HOTEL_SEEDS)
    assert share(project, "hotel") >= 0.9
    assert len(documents(project)) > 200
    top = termloom.extract([project.documents], language="ja", top=100)["term"]
    assert grammar_among([*top, *(term["term"] for term in project.rounds()[2]["terms"])]) == []


def test_precision_on_wind_energy_holds_for_three_rounds(tmp_path, shared_data):
    gold = (shared_data / "gold/acter-en-wind/terms.txt").read_text("utf-8").splitlines()
    project = corpora.grown(tmp_path, corpora.acter_topics(shared_data), "en", WIND_SEEDS)
    assert share(project, "wind") >= 0.9
    for metric in SEED_METRICS:
        first, _, last = (corpora.precision(r["terms"], metric, gold) for r in project.rounds()[:3])
        assert first > 0.4 and last >= first - 0.1, metric


def test_tuples_are_distinct_and_follow_the_random_seed():
    def draw(seeds, used=(), seed=0):
        return draw_tuples(seeds, 3, 20, used, random.Random(seed))

    drawn = draw(WIND_SEEDS)
    assert len(set(map(frozenset, drawn))) == 20
    assert drawn == draw(WIND_SEEDS[::-1]) != draw(WIND_SEEDS, seed=1)
    assert sorted(draw("abcd", {frozenset("abc")})) == [tuple("abd"), tuple("acd"), tuple("bcd")]


def test_copies_scraps_and_other_languages_are_dropped():
    first, second = corpora.own_topics("en", 2)["wind"]
    french = "Le rotor de la machine tourne avec le vent et les pales sont très longues. " * 4
    cases = [
        (f"Posted today. {first}", "a near-duplicate"),
        (second, "kept"),
        ("Page not found", "too short"),
        (french, "another language"),
        (corpora.own_topics("ja", 1)["hotel"][0], "another language"),
    ]
    texts = [first, *(text for text, _ in cases)]
    judged = filter_pages(["http://site.example/"] * len(texts), texts, 1, "en")
    assert [outcome for outcome, _ in judged] == [outcome for _, outcome in cases]


def test_a_stopped_run_resumes_to_the_same_corpus_and_keeps_what_it_fetched(tmp_path, web, wind):
    def interrupt(step, done, total):
        if (step, done) == ("Round 1: fetching", 6):
            raise KeyboardInterrupt

    stopped, whole = Project(tmp_path / "stopped"), Project(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
        run(stopped, **wind)
    saved = [row["url"] for row in stopped.rows("SELECT url FROM pages WHERE outcome = 'fetched'")]
    searches = [request.query for request in web.requests if request.path == "/search"]
    web.requests.clear()
    assert run(stopped) == [1, 2, 3]
    assert saved and not {web.url + path for path in web.paths()} & set(saved)
    assert not [request for request in web.requests if request.query in searches]

    web.requests.clear()
    assert (run(stopped), web.requests) == ([], [])
    run(whole, **wind)
    assert documents(stopped).drop("date").equals(documents(whole).drop("date"))


def test_a_target_size_ends_the_run_and_a_finished_one_can_go_on(tmp_path, wind):
    project = Project(tmp_path)
    assert run(project, **wind, target_words=100) == [1]
    assert run(project, target_words=10**9, rounds=2) == [2]
    with pytest.raises(TermloomError, match="begun with other language"):
        run(project, language="fr")


def test_a_first_round_that_keeps_nothing_says_why_and_can_be_run_again(tmp_path, web, wind):
    project = Project(tmp_path)
    with pytest.raises(TermloomError, match=r"a private address: \d+\); .* --allow-network"):
        run(project, **wind | {"allow_networks": []})
    assert set(web.paths()) == {"/search"}
    assert run(project, **LOOPBACK, rounds=1) == [1]


def test_a_list_of_urls_is_one_round(tmp_path, web):
    project, urls = Project(tmp_path), [f"{web.url}/wind/{name}" for name in (1, "1#top", 2, "no")]
    assert run(project, provider="urls", urls=urls, **LOOPBACK) == [1]
    assert report.outcomes(project, 1) == {"kept": 2, "HTTP 404": 1}
    assert "/search" not in web.paths()


def test_everyday_words_grow_a_reference(tmp_path, web, wind):
    general, topical = Project(tmp_path / "general"), Project(tmp_path / "topical")
    results = [{"url": f"{web.url}/{topic}/1"} for topic in ("law", "horses")]
    web.routes["/any/search"] = as_json({"results": results})
    run(general, everyday=True, search_url=f"{web.url}/any", rounds=1, queries=2, **LOOPBACK)
    first, second = general.rounds()
    assert zipf(pl.Series(first["seeds"]), "en").min() > 4.5
    assert not set(second["proposed"]) & {"saddle", "pony", "juror", "felony"}
    run(topical, **wind, rounds=1, reference=str(general.documents))
    assert "rotor" in {term["term"] for term in topical.rounds()[0]["terms"]}


def test_a_folder_is_kept_from_a_second_run_and_an_older_release(tmp_path, wind):
    project = Project(tmp_path)
    with project.running(), pytest.raises(TermloomError, match="is being grown now"):
        run(project, **wind)
    with closing(sqlite3.connect(tmp_path / "progress.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(TermloomError, match="newer Termloom"):
        run(project, **wind)


def test_the_command_pauses_for_struck_seeds_then_adds_the_corpus(tmp_path, web, monkeypatch):
    def command(*arguments):
        line = [sys.executable, "-m", "termloom", "bootcat", "wind", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True)

    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path))
    (tmp_path / "seeds.txt").write_text("\n".join(WIND_SEEDS), encoding="utf-16")
    refused = command("--seeds", tmp_path / "seeds.txt")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert "--search-url" in refused.stderr

    paused = command(
        *("--seeds", tmp_path / "seeds.txt", "--search-url", web.url, "--pause", "--pages", 3),
        *("--allow-network", "127.0.0.1", "--delay", 0, "--rounds", 2),
    )
    project = Project(tmp_path / "bootcat" / "wind")
    file = project.seeds_file(2)
    assert (paused.returncode, paused.stdout) == (0, "") and f"Edit {file}" in paused.stderr
    assert "\nrotor\n" in file.read_text()
    file.write_text(file.read_text().replace("\nrotor\n", "\nstator winding\n"))

    done = command("--add", "--format", "jsonl")
    assert "nacelle" in {json.loads(line)["term"] for line in done.stdout.splitlines()}
    second, third = project.rounds()[1:]
    assert "stator winding" in second["seeds"]
    assert "rotor" not in second["seeds"] + third["proposed"]
    assert load_corpus(tmp_path / "corpora" / "wind.yaml").sources == (str(project.documents),)
    assert Counter(web.paths())["/wind/1"] <= 1
