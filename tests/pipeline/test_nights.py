"""Whatever changed during the day, the night publishes the rows that `extract` gives."""

import json
import warnings
from dataclasses import replace
from itertools import count

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import termloom
from termloom.methods.terms.tables import TERMS
from termloom.pipeline import fingerprint
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.preprocess import Preprocessed, preprocess
from termloom.pipeline.publish import end_unpublished, publish
from termloom.pipeline.run import SINGLE_TASK_WORDS, begin_run, load_run
from termloom.pipeline.score import score
from tests.changing_corpus import KINDS, ChangingCorpus
from tests.saved_files import save, table
from tests.sites import save_site
from tests.stored_runs import Stored, pass_checks


class Nightly:
    """Runs the stages as the DAG does: after ingest, a task knows only what the lake holds."""

    def __init__(self, stored, corpus):
        self.stored, self.corpus, self.numbers = stored, corpus, count()
        self.single_task_words = SINGLE_TASK_WORDS

    def begin(self):
        stored, sources = self.stored, [str(self.corpus.folder)]
        run_id = f"r{next(self.numbers):03}"
        settings = stored.start(run_id, sources=sources, metrics="termhood", **self.corpus.settings)
        how = {"engine": stored.engine, "single_task_words": self.single_task_words}
        run = begin_run(str(stored.root), settings.corpus, run_id, stored.uri)
        changes = ingest_changes(replace(run, **how))
        self.run = replace(load_run(str(stored.root), stored.name, run_id, stored.uri), **how)
        return changes

    def finish(self):
        preprocess(self.run)
        score(self.run, "termhood")
        pass_checks(self.run)
        publish(self.run)

    def night(self):
        changes = self.begin()
        self.finish() if changes.changed else end_unpublished(self.run, "unchanged")
        self.assert_equals_a_rebuild()
        return changes

    def published(self, schema=TERMS):
        with self.stored.database() as database:
            return pl.DataFrame(list(database.termhood.find()), schema)

    def assert_equals_a_rebuild(self):
        with warnings.catch_warnings(action="ignore"):
            rebuilt = termloom.extract(self.corpus.folder, **self.corpus.settings)
        assert len(rebuilt)
        assert_frame_equal(self.published(rebuilt.schema), rebuilt, abs_tol=1e-6)
        order, engine = ["doc", "part"], self.run.engine
        documents = table(self.corpus.folder, **self.corpus.settings).sort(order).drop("id")
        assert engine.collect(self.run.load("documents")).sort(order).drop("id").equals(documents)


@pytest.fixture
def nightly(mongo_uri, tmp_path, request):
    corpus = ChangingCorpus(tmp_path, seed=getattr(request, "param", 0))
    return Nightly(Stored(mongo_uri, tmp_path / "lake"), corpus)


def run_series(nightly, mixed_nights):
    corpus = nightly.corpus
    nightly.night()
    alone = [[kind] for kind in corpus.chance.sample(KINDS, len(KINDS))]
    for kinds in alone + [corpus.chance.choices(KINDS, k=4) for _ in range(mixed_nights)]:
        corpus.change(*kinds)
        nightly.night()
    assert not nightly.night().changed


@pytest.mark.parametrize("nightly", [1, 2], indirect=True)
def test_every_night_equals_a_rebuild(nightly):
    run_series(nightly, mixed_nights=8)


@pytest.mark.parametrize("single_task_words", [0, SINGLE_TASK_WORDS])
def test_every_night_equals_a_rebuild_on_spark(nightly, spark, single_task_words):
    from termloom.spark_jobs.engine import LakeEngine

    nightly.stored.engine, nightly.single_task_words = LakeEngine(spark), single_task_words
    run_series(nightly, mixed_nights=2)


def test_review_and_the_dag_build_on_each_others_runs(nightly, spark):
    from termloom.spark_jobs.engine import LakeEngine

    local, corpus = nightly.stored.engine, nightly.corpus
    for engine in (local, LakeEngine(spark), local):
        nightly.stored.engine = engine
        changes = nightly.night()
        save(corpus.folder, f"{nightly.run.id}.txt", f"The heat pump {nightly.run.id} is new.")
    assert changes.parsed_files == 1


def test_furniture_goes_and_comes_back_as_a_site_grows_and_shrinks(nightly):
    site = nightly.corpus.folder / "site"
    save_site(site, "table")
    nightly.corpus.settings["dedupe"] = True
    save(site, "old/fan.html", (site / "fan.html").read_text())
    for gone in ("", "valve.html", "rotor.html"):
        if gone:
            (site / gone).unlink()
        nightly.night()
        documents = nightly.run.engine.collect(nightly.run.load("documents"))
        assert documents["text"].str.contains("Report a bug").any() == (gone == "rotor.html")


def test_a_folder_that_was_emptied_fails_until_it_is_restored(nightly):
    nightly.night()
    folder = nightly.corpus.folder
    away = folder.rename(folder.with_name("away"))
    folder.mkdir()
    with pytest.raises(termloom.TermloomError, match="holds no files"):
        nightly.begin()
    away.rename(folder)
    nightly.corpus.restore()
    assert nightly.night().changed
    assert nightly.run.result(Preprocessed).tagged_passages == 0


@pytest.mark.parametrize("setting", ["stopwords", "exclude", "reference"])
def test_the_content_of_every_input_counts(nightly, tmp_path, setting):
    for word in ("pump", "quiet pump"):
        text = f"The {word} is new." if setting == "reference" else word.replace("pump", "house")
        nightly.corpus.settings[setting] = str(save(tmp_path, "input.txt", text))
        assert nightly.night().changed
    assert not nightly.night().changed


def test_a_run_keeps_the_lists_that_it_began_with(nightly, tmp_path):
    nightly.corpus.settings["exclude"] = str(save(tmp_path, "known.txt", "heat pump"))
    nightly.begin()
    (tmp_path / "known.txt").unlink()
    nightly.finish()
    assert "pump" in nightly.published()["key"]
    assert "heat pump" not in nightly.published()["key"]


def test_an_upgrade_ranks_again_and_keeps_the_caches(nightly, monkeypatch):
    nightly.night()
    monkeypatch.setattr(fingerprint, "package_digest", lambda: "other code")
    changes = nightly.night()
    assert (changes.changed, changes.parsed_files) == (True, 0)
    assert nightly.run.result(Preprocessed).tagged_passages == 0

    monkeypatch.setattr(fingerprint, "TAGGING_VERSION", -1)
    assert nightly.night().parsed_files == 0
    assert nightly.run.result(Preprocessed).tagged_passages > 0

    monkeypatch.setattr(fingerprint, "READING_VERSION", -1)
    assert nightly.night().parsed_files == changes.files


def test_no_password_reaches_the_lake(nightly):
    stored, url = nightly.stored, "https://reader:secret@localhost/texts"
    corpus = stored.start(
        "r1", sources=url, reference=url, pubmed={"query": "a", "url": url}
    ).corpus
    run = begin_run(str(stored.root), corpus, "r1", stored.uri)
    assert "secret" not in json.dumps(run.lake.read_json("r1", "settings"))
