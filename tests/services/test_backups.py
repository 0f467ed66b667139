from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from termloom.config.home import Home
from termloom.errors import TermloomError
from termloom.services.backups import back_up, restore
from termloom.store import review_copies
from tests.stored_runs import Stored

LOG = [
    {"_id": step, "term": "Sjögren", "at": datetime(2026, 1, step, tzinfo=UTC)} for step in (1, 2)
]


@pytest.fixture
def saved(mongo_uri, tmp_path):
    stored, home, file = Stored(mongo_uri, tmp_path), Home(tmp_path / "home"), tmp_path / "backup"
    corpus_file = home.folder("corpora") / f"{stored.name}.yaml"
    corpus_file.write_bytes("sources: [/müll]\n".encode("utf-16"))

    def restored(replace=False):
        lines = restore(home, mongo_uri, file, replace=replace)
        return [
            line.partition(": ")[2].split(",")[0] for line in lines if f"{stored.name}:" in line
        ]

    with stored.database() as database:
        database.review_log.insert_many(LOG)
        database.review_log.create_index([("term", 1), ("at", -1)], unique=True)
        back_up(home, mongo_uri, file)
        yield SimpleNamespace(**locals(), copy=review_copies.take(database))


def test_what_was_lost_comes_back_exactly(saved):
    content = saved.corpus_file.read_bytes()
    saved.corpus_file.unlink()
    saved.database.client.drop_database(saved.database)
    assert saved.restored() == ["restored", "restored"]
    assert review_copies.take(saved.database) == saved.copy
    assert list(saved.database.review_log.find()) == LOG
    assert saved.corpus_file.read_bytes() == content
    assert saved.restored() == ["as in the backup"] * 2
    assert saved.file.stat().st_mode & 0o077 == 0


def test_later_work_is_kept_unless_replacing_is_asked_for(saved):
    saved.database.review_log.insert_one({"_id": 3})
    saved.corpus_file.write_text("sources: [/new]\n")
    assert saved.restored() == ["changed since the backup"] * 2
    assert saved.database.review_log.count_documents({}) == 3
    assert "/new" in saved.corpus_file.read_text()
    assert saved.restored(replace=True) == ["restored", "restored"]
    assert review_copies.take(saved.database) == saved.copy


def test_a_backup_is_never_overwritten(saved):
    with pytest.raises(TermloomError, match="exists"):
        back_up(saved.home, saved.mongo_uri, saved.file)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format_version": 1, "files": {', "not a whole backup"),
        ("[]", "not a whole backup"),
        ('{"format_version": 1, "files": {"../x": "a"}, "reviews": {}}', "not a whole backup"),
        ('{"format_version": 2}', "newer Termloom"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    (tmp_path / "backup").write_text(content)
    with pytest.raises(TermloomError, match=message):
        list(restore(Home(tmp_path), "mongodb://unused", tmp_path / "backup", replace=False))
