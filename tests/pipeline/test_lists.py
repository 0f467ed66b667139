"""Keywords and collocations through a refresh's stages, on a real MongoDB."""

import json
from dataclasses import replace

import pytest

import termloom
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.check import check_scores
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.lists import store_collocations, store_keywords
from termloom.pipeline.preprocess import preprocess
from termloom.pipeline.publish import publish
from termloom.pipeline.run import SINGLE_TASK_WORDS
from termloom.pipeline.score import score
from termloom.store import runs
from termloom.store.lists import collocates_query, read_collocates, read_keywords
from tests.engines.test_parity import random_texts
from tests.methods.collocations.reviews import reviews_with_footers
from tests.stored_runs import Stored, pass_checks
from tests.web.conftest import client, get, host  # noqa: F401
from tests.web.test_web import MARKUP

LISTS = {"keywords": ["termhood", "rake", "entropy"], "collocations": ["log_dice", "chi2"]}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "texts.jsonl"
    ids = [MARKUP, *range(10_000_001, 10_000_060)]
    rows = zip(ids, random_texts(1, len(ids)), strict=True)
    path.write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in rows))
    return path


def scored(stored, source, run_id, **settings):
    run = stored.start(run_id, sources=[str(source)], **settings)
    ingest_changes(run), preprocess(run), score(run, "c_value")
    for metric in run.corpus.keywords:
        store_keywords(run, metric)
    if run.corpus.collocations:
        store_collocations(run)
    pass_checks(run)
    return run


@pytest.fixture(scope="module")
def stored(mongo_uri, source):
    stored = Stored(mongo_uri, source.parent / "lake")
    run = scored(stored, source, "r1", **LISTS)
    check_scores(run)
    publish(run)
    return stored


@pytest.mark.parametrize(
    ("kind", "metric"), [(kind, metric) for kind in LISTS for metric in LISTS[kind]]
)
def test_each_view_has_the_rows_of_the_command(stored, source, kind, metric):
    wanted = getattr(termloom, kind)(source, metric=metric).to_dicts()
    with stored.database() as database:
        rows = list(database[f"{kind}_{metric}"].find({"run_id": "r1"}))
    assert wanted
    for row, expected in zip(rows, wanted, strict=True):
        assert {field: row[field] for field in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "single_task_words", [pytest.param(0, marks=pytest.mark.faults), SINGLE_TASK_WORDS]
)
def test_spark_stores_the_same_in_one_task_or_in_many(
    mongo_uri, source, tmp_path, spark, single_task_words
):
    from termloom.spark_jobs.engine import LakeEngine

    stored = Stored(mongo_uri, tmp_path)
    run = scored(stored, source, "r1", keywords="rake", collocations="log_dice")

    def take_lists():
        with stored.database() as database:
            lists = [runs.collection(database, "r1", name) for name in run.corpus.lists]
            rows = [list(each.find().sort("_id")) for each in lists]
            for each in lists:
                each.drop()
        return rows

    local = take_lists()
    on_spark = replace(run, engine=LakeEngine(spark), single_task_words=single_task_words)
    store_keywords(on_spark, "rake"), store_collocations(on_spark)
    assert all(local) and take_lists() == local
    assert bool(list(tmp_path.rglob("collocations.lock"))) == bool(single_task_words)


@pytest.mark.parametrize("direction", ["left", "right", "both"])
def test_a_look_up_reads_only_its_hits(stored, source, direction):
    asked = {"direction": direction, "metric": "chi2"}
    wanted = termloom.collocations(source, word="the", top=3, **asked).to_dicts()
    assert read_collocates(stored.uri, stored.name, "The", limit=3, **asked).rows == wanted
    with stored.database() as database:
        found = runs.collection(database, "r1", "collocations_chi2").find(
            collocates_query(["and"], direction)
        )
        work = found.sort("_id").limit(3).explain()["executionStats"]
    assert work["nReturned"] == work["totalDocsExamined"] == 3
    assert work["totalKeysExamined"] <= 4


def test_boilerplate_is_stored_but_does_not_lead(mongo_uri, tmp_path):
    source = tmp_path / "reviews.json"
    source.write_text(json.dumps(reviews_with_footers()))
    stored = Stored(mongo_uri, tmp_path / "lake")
    run = scored(stored, source, "r1", collocations=["log_dice"])
    check_scores(run)
    publish(run)
    wanted = termloom.collocations(source, top=20).to_dicts()
    assert read_collocates(stored.uri, stored.name).rows == wanted
    assert read_collocates(stored.uri, stored.name, "site").rows[0]["right"] == "map"


def test_keywords_are_paged_and_searched_by_document(stored):
    assert read_keywords(stored.uri, stored.name, offset=50).total == 60
    assert len(read_keywords(stored.uri, stored.name, offset=50).rows) == 10
    (row,) = read_keywords(stored.uri, stored.name, "rake", search="10000007").rows
    assert row["url"] == "https://pubmed.ncbi.nlm.nih.gov/10000007/"


def test_pages_and_api(get, stored, source):  # noqa: F811
    api = f"api/corpora/{stored.name}"
    top = termloom.collocations(source, top=20).to_dicts()
    assert get(f"{api}/collocations").json()["rows"] == top
    assert top[0]["pattern"] in get("collocations").text
    assert get(f"{api}/keywords", limit=2).json()["total"] == 60
    for page in (get("keywords", q="script"), get("collocations", word=MARKUP)):
        assert "&lt;script&gt;alert" in page.text and MARKUP not in page.text
    assert get("collocations", metric="pmi").status_code == 404
    assert get(f"{api}/collocations", direction="up").status_code == 422


def test_lost_rows_block_a_run_and_old_lists_go_with_theirs(mongo_uri, source, tmp_path):
    stored = Stored(mongo_uri, tmp_path)
    run = scored(stored, source, "r1", keywords="rake", collocations="pmi")
    check_scores(run), publish(run)
    with stored.database() as database:
        runs.collection(database, "r1", "collocations_pmi").delete_one({})
        with pytest.raises(termloom.TermloomError, match="collocations_pmi 1"):
            check_scores(run)
        stored.published("r2", keep_runs=1)
        names = " ".join(database.list_collection_names())
    assert "keywords" not in names and "collocations" not in names
    with pytest.raises(termloom.TermloomError, match="under `collocations:`"):
        read_collocates(stored.uri, stored.name, "the")


def test_a_filter_of_pairs_needs_collocations():
    with pytest.raises(termloom.UsageError, match="ask for those too"):
        Corpus.parse({"name": "a", "script": "Han"})
