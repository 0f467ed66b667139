"""A night stores only its new text, and its pages show what those of a rebuild would."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from time import sleep

import pytest

import termloom
from termloom.engines.local import LocalEngine
from termloom.engines.single_task import in_single_task
from termloom.errors import TermloomError
from termloom.pipeline.examples import StoredExamples
from termloom.pipeline.publish import publish
from termloom.pipeline.run import SINGLE_TASK_WORDS
from termloom.pipeline.stages import run_stage
from termloom.store import runs, search
from termloom.store.concordance import read_lines
from termloom.store.passages import PASSAGES, RunPassages
from termloom.store.ranked_terms import RunTerms
from termloom.store.results import BAND_INDEX, SEARCH_INDEX, has_index
from termloom.store.rollback import roll_back
from termloom.store.terms import read_terms
from tests.engines.test_parity import random_texts
from tests.saved_files import save
from tests.stored_runs import Stored, pass_checks

DEFINING = "A fuel cell is a device that turns hydrogen into current. The fuel cell is quiet."
STAGES = "ingest", "preprocess", "score c_value", "store_examples", "define_terms"
_numbers = count()


@pytest.fixture
def folder(tmp_path):
    for number, text in enumerate([*random_texts(7, 12), "The QZ is hot. A QZ hums."]):
        save(tmp_path, f"texts/{number}.txt", text)
    return tmp_path / "texts"


@pytest.fixture
def stored(mongo_uri, tmp_path):
    return Stored(mongo_uri, tmp_path / "the lake [2] 100%20{a,b}")


def refresh(stored, folder, single_task_words=SINGLE_TASK_WORDS, **settings):
    run = stored.start(f"r{next(_numbers):03}", sources=[str(folder)], language="en", **settings)
    run = replace(run, single_task_words=single_task_words)
    for stage in STAGES:
        run_stage(run, *stage.split())
    pass_checks(run)
    publish(run)
    return run


def shown(stored):
    """Each term's examples, definitions and concordance, and the lines of a phrase."""
    keys = sorted(row["key"] for row in read_terms(stored.uri, stored.name, limit=1000).rows)
    with stored.database() as database:
        described = RunTerms(database, runs.published_record(database)).describe(keys, 3)
    asked = [{"text": "is in the"}, {"text": "QZ"}, *({"key": key} for key in keys[::10])]
    lines = [read_lines(stored.uri, stored.name, **query).lines for query in asked]
    return dict(zip(keys, described, strict=True)), lines


def rebuilt(stored, folder):
    fresh = Stored(stored.uri, stored.root)
    refresh(fresh, folder)
    return shown(fresh)


def stored_texts(stored):
    with stored.database() as database:
        names = database.list_collection_names(filter={"name": {"$regex": f"{PASSAGES}$"}})
        return [row["text"] for name in names for row in database[name].find()]


def test_nights_show_what_a_rebuild_shows_and_store_each_text_once(stored, folder):
    refresh(stored, folder)
    first = (folder / "0.txt").read_text()
    changes = [
        (lambda: save(folder, "00.txt", DEFINING), 1),
        # A definition elsewhere changes what the uses in an old passage count for.
        (lambda: save(folder, "new.txt", "The quiet zone (QZ) is small."), 1),
        (lambda: save(folder, "copy.txt", DEFINING), 0),
        (lambda: [(folder / name).unlink() for name in ("0.txt", "00.txt", "new.txt")], 0),
        (lambda: save(folder, "back.txt", first), 0),
    ]
    for change, new_passages in changes:
        change()
        run = refresh(stored, folder, keep_runs=4)
        assert run.result(StoredExamples).passages == new_passages
        assert shown(stored) == rebuilt(stored, folder)
    assert shown(stored)[0]["fuel cell"].definitions[0].source == "copy.txt"
    assert len(stored_texts(stored)) == len(set(stored_texts(stored)))


def test_deleted_text_leaves_mongodb_at_once_if_one_run_is_kept(stored, folder):
    save(folder, "gone.txt", DEFINING)
    refresh(stored, folder, keep_runs=1)
    (folder / "gone.txt").unlink()
    refresh(stored, folder, keep_runs=1)
    assert len(stored_texts(stored)) == len(list(folder.iterdir()))
    assert shown(stored) == rebuilt(stored, folder)


@pytest.mark.parametrize("single_task_words", [0, SINGLE_TASK_WORDS])
def test_spark_stores_the_same_in_one_task_or_in_many(stored, folder, spark, single_task_words):
    from termloom.spark_jobs.engine import LakeEngine

    refresh(stored, folder)
    save(folder, "new.txt", f"{DEFINING} The quiet zone (QZ) is small.")
    stored.engine = LakeEngine(spark)
    run = refresh(stored, folder, single_task_words)
    assert shown(stored) == rebuilt(stored, folder)
    assert is_single_task(run) == bool(single_task_words)


class Elsewhere(LocalEngine):
    """An engine whose tasks are not in this process, as far as a run can tell."""

    in_process = False


def is_single_task(run, **how):
    return run.perform(lambda run: run.engine.in_process, "probe", **how)


def test_only_a_corpus_that_is_known_to_be_small_runs_as_one_task(stored, tmp_path):
    text = "\n\n".join([DEFINING] * 3_000)  # of several passages
    save(tmp_path, "long.txt", text)
    run = stored.start("r", sources=[str(tmp_path / "long.txt")])
    assert not is_single_task(run.on(Elsewhere()))
    assert run_stage(run, "ingest")["characters"] == pytest.approx(len(text), rel=0.001)

    run = replace(run, engine=Elsewhere(partitions=2), single_task_words=50_000)
    assert is_single_task(run)
    assert is_single_task(run, alone=True)
    assert is_single_task(run.on(Elsewhere(partitions=8)))
    assert not is_single_task(run.on(Elsewhere(partitions=8)), alone=True)
    assert not is_single_task(replace(run, single_task_words=30_000))
    assert not is_single_task(run, weight=1.6)
    assert not is_single_task(
        replace(run, options=run.corpus.model_copy(update={"language": "zh"}))
    )
    assert not is_single_task(replace(run, lake=replace(run.lake, root="hdfs://localhost/lake")))


def test_a_retry_waits_for_the_task_that_a_killed_attempt_left(stored):
    def work(run):
        events.append("begins")
        sleep(0.1)
        events.append("ends")

    events, run = [], stored.start("r").on(Elsewhere())
    stored.ingest(run, [DEFINING], characters=len(DEFINING))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: run.perform(work, "score"), range(2)))
    assert events == ["begins", "ends"] * 2


def test_a_page_whose_run_is_pruned_as_it_reads_shows_the_next(stored, folder, monkeypatch):
    def at(passages, places):
        monkeypatch.undo()
        save(folder, "new.txt", DEFINING)
        later.append(refresh(stored, folder, keep_runs=1).id)
        return passages.at(places)

    later = []
    refresh(stored, folder, keep_runs=1)
    monkeypatch.setattr(RunPassages, "at", at)
    assert [read_lines(stored.uri, stored.name, "QZ").run_id] == later


def test_an_earlier_run_is_searched_without_its_indexes_and_gets_them_back(stored, folder):
    def answers(run_id):
        asked = [{"search": "fu"}, {"search": "of li", "words": "2+"}, {"min_frequency": 4}]
        found = (read_terms(stored.uri, stored.name, run_id=run_id, **query) for query in asked)
        return [(terms.total, terms.rows) for terms in found]

    def is_indexed(run_id):
        with stored.database() as database:
            return has_index(runs.collection(database, run_id, "c_value"), SEARCH_INDEX)

    first = refresh(stored, folder).id
    before = answers(first)
    assert before[2][0] == len(termloom.extract(folder, language="en", min_frequency=4))
    assert all(total for total, _ in before)
    save(folder, "new.txt", DEFINING)
    second = refresh(stored, folder).id
    assert is_indexed(second) and not is_indexed(first)
    assert answers(first) == before
    roll_back(stored.uri, stored.name)
    assert is_indexed(first)


@pytest.mark.parametrize(
    ("first", "other", "shares"),
    [
        ("termhood", "c_value", True),
        ("termhood", "mutual_information", True),
        ("mutual_information", "c_value", False),  # the first hides rare terms
    ],
)
def test_a_ranking_is_searched_through_the_first_if_that_has_all_its_terms(
    stored, folder, monkeypatch, first, other, shares
):
    def searched(run_id):
        texts = "he", "heat", "heat pu", "qz", "zebra"
        asked = [{"search": text, "words": words} for text in texts for words in (None, "2")]
        found = (read_terms(stored.uri, stored.name, other, run_id=run_id, **q) for q in asked)
        return [[row["rank"] for row in each.rows] for each in found]

    def published():
        run = stored.start(f"r{next(_numbers):03}", sources=[str(folder)], metrics=[first, other])
        for stage in ("ingest", "preprocess", f"score {first}", f"score {other}"):
            run_stage(run, *stage.split())
        pass_checks(run)
        publish(run)
        return run.id

    def indexes(run_id):
        with stored.database() as database:
            ranking = runs.collection(database, run_id, other)
            return has_index(ranking, SEARCH_INDEX), has_index(ranking, BAND_INDEX)

    save(folder, "pumps.txt", "The heat pump is on. " * 12 + "Heat loss is low. A heater hums.")
    monkeypatch.setattr(search, "COUNTED", 3)
    run_id = published()
    by_index = searched(run_id)
    assert indexes(run_id) == (not shares, True)
    assert all(by_index[:6])
    published()
    assert indexes(run_id) == (False, False)
    assert searched(run_id) == by_index


def test_an_executor_that_cannot_see_the_lake_says_so(tmp_path):
    with pytest.raises(TermloomError, match="put the lake on HDFS or on a disk that all share"):
        in_single_task(len, "", LocalEngine(), str(tmp_path / "elsewhere/score.lock"))
    assert not (tmp_path / "elsewhere").exists()
