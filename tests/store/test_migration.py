"""Reviews of format 1. Version 0.1.0 itself wrote the backup in released/, and exported from it."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pymongo.collection import Collection

from termloom.config.home import Home
from termloom.services.backups import restore
from termloom.store import review_copies, review_log
from termloom.store.reviews import Reviewer
from tests.store.test_reviews import exported
from tests.stored_runs import Stored, ranked

RELEASED = Path(__file__).with_name("released")
EXPORT = [json.loads(line) for line in (RELEASED / "export.jsonl").read_text("utf-8").splitlines()]
TERMS = "heart failure,blood pressure,stroke,glass,pane,valve,stent,pump,gearbox,tonne".split(",")  # noqa: SIM905
VARIANTS = {"glass": ["glass", "glasses"], "tonne": ["tonnes", "tonne"]}


@pytest.fixture
def stored(mongo_uri, tmp_path):
    stored = Stored(mongo_uri, tmp_path)
    variants, acronyms = [VARIANTS.get(t, [t]) for t in TERMS], [["HF"]] + [[]] * 9
    stored.published("r2", ranked(TERMS, variants=variants, acronyms=acronyms))
    backup = tmp_path / "backup.json"
    backup.write_text((RELEASED / "backup.json").read_text().replace("released", stored.name))
    said = list(restore(Home(tmp_path / "home"), mongo_uri, backup, replace=False))
    assert [line.rpartition(": ")[2] for line in said] == ["restored", "restored"]
    return stored


@pytest.fixture
def database(stored):
    with stored.database() as database:
        yield database


def assert_whole(stored, changed=()):
    review_log._remembered.clear()
    rows = exported(stored, subject="released")
    assert list(rows) == [row["term"] for row in EXPORT]
    for row in EXPORT:
        # The release also exported the plurals that the corpus supplied.
        row = row | {"variants": [text for text in row["variants"] if text != "tonnes"]}
        assert row["term"] in changed or row.items() <= rows[row["term"]].items()


def test_it_opens_whole_and_unchanged_with_the_author_of_each_field(stored, database):
    before = review_copies.take(database)
    assert_whole(stored)
    glossary = Reviewer(database, "viewer").glossary()
    ((stroke,), (glass,)) = map(glossary.find, ("stroke", "glass"))
    assert stroke.set_by == {"definition": "reviewer", "subject": "reviewer"}
    assert [(v.text, v.language, v.by) for v in glass.variants] == [
        ("glass", "en", None),
        ("pane", "en", "editor"),
    ]
    assert review_copies.take(database) == before


def test_the_first_writers_migrate_it_even_at_once(stored, database, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda by: Reviewer(database, by).decide(["pump"], "accepted"), "abcd"))
    assert database.review.distinct("format_version") == [2]
    assert_whole(stored, ["pump"])
    assert len(Reviewer(database, "a").glossary().find("pump")[0].decisions) == 4

    list(restore(Home(tmp_path / "home"), stored.uri, tmp_path / "backup.json", replace=True))
    assert exported(stored)["pump"]["status"] == "undecided"


def test_an_interrupted_migration_is_finished_by_the_next_writer(stored, database, monkeypatch):
    def half(collection, writes, write=Collection.bulk_write):
        write(collection, writes[: len(writes) // 2])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Collection, "bulk_write", half)
        Reviewer(database, "editor").decide(["pump"], "accepted")
    assert database.review.distinct("format_version") == [1, 2]
    assert_whole(stored, ["pump"])
    Reviewer(database, "editor").undo()
    assert database.review.distinct("format_version") == [2]
    assert_whole(stored)


def test_the_old_history_can_be_undone_to_its_start(stored, database):
    steps = list(database.review_log.find({"undoes": None}).sort("_id", -1))
    for step in steps[1:]:  # the last was undone at the time
        assert Reviewer(database, step["by"]).undo().summary == f"Undone: {step['summary']}"
    assert Reviewer(database, "editor").glossary().entries == {}
