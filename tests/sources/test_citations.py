"""PubMed's baseline and update files."""

import gzip
import random

import pytest

from termloom.engines.local import LocalEngine
from termloom.errors import TermloomError
from termloom.sources import parsing
from tests.pipeline.test_ingest import Nights
from tests.saved_files import as_jsonl, pubmed_article, reading, save, table, texts


def pubmed(records=(), deleted=()):
    """A record is a PMID, a version and a title. A deletion is a PMID and a version."""
    articles = "".join(
        pubmed_article(pmid, title, []).replace('Version="1"', f'Version="{version}"')
        for pmid, version, title in records
    )
    pmids = "".join(f'<PMID Version="{version}">{pmid}</PMID>' for pmid, version in deleted)
    deletions = pmids and f"<DeleteCitation>{pmids}</DeleteCitation>"
    return f"<PubmedArticleSet>{articles}{deletions}</PubmedArticleSet>"


@pytest.fixture
def folder(tmp_path):
    baseline = pubmed([(1, 1, "Old pump"), (2, 1, "Tank"), (3, 1, "Valve"), (4, 1, "")])
    save(tmp_path, "in/yearly/pubmed9.xml.gz", gzip.compress(baseline.encode()))
    update = pubmed([(1, 1, "New pump"), (4, 1, "Valve")], [(2, 1), (99, 1)])
    save(tmp_path, "in/daily/pubmed10.xml", update)
    return tmp_path / "in"


@pytest.fixture(params=["local", "spark"])
def engine(request):
    if request.param == "local":
        return LocalEngine()
    from termloom.engines.spark import SparkEngine

    return SparkEngine(request.getfixturevalue("spark"))


def test_updates_apply_and_removing_one_undoes_it(tmp_path, folder, engine):
    def night():
        note = nights.ingest(dedupe=True)
        facts = ("documents", "superseded", "duplicates", "empty", "parsed_files")
        return sorted(nights.texts()), [getattr(note, fact) for fact in facts]

    rows = table(folder, engine=engine).select("id", "text").sort("id").rows()
    assert rows == [("1", "New pump"), ("3", "Valve"), ("4", "Valve")]
    nights = Nights(tmp_path / "lake", [folder], engine)
    assert night() == (["New pump", "Valve"], [2, 3, 1, 0, 2])
    (folder / "daily/pubmed10.xml").unlink()
    assert night() == (["Old pump", "Tank", "Valve"], [3, 0, 0, 1, 0])


def test_a_file_that_workers_share_gives_the_same(folder, monkeypatch):
    whole = table(folder)
    monkeypatch.setattr(parsing, "SHARE_SECONDS", 1e-9)
    assert table(folder, engine=LocalEngine(partitions=8)).equals(whole)


def test_a_table_with_the_same_ids_is_left_alone(folder):
    save(folder, "own.jsonl", as_jsonl([{"id": 2, "text": "Pipe"}]))
    assert "Pipe" in texts(folder)
    assert reading(folder).count == 4


def test_deleting_everything_is_an_error(tmp_path):
    with pytest.raises(TermloomError, match="delete every record"):
        reading(save(tmp_path, "a.xml", pubmed([(1, 1, "Pump")], [(1, 1)])))


def test_any_series_of_files_equals_loading_them_in_order(tmp_path):
    def citations():
        return [(chance.randint(1, 3), chance.randint(1, 2)) for _ in range(chance.randint(0, 3))]

    chance, files = random.Random(0), {0: ([(9, 1, "Steady")], [])}
    save(tmp_path, "in/0.xml", pubmed(*files[0]))
    nights = Nights(tmp_path / "lake", [tmp_path / "in"])
    for _ in range(30):
        number, titles = chance.randint(8, 11), ["Pump", "Tank", "Valve", ""]
        files[number] = [(*key, chance.choice(titles)) for key in citations()], citations()[:1]
        path = save(tmp_path, f"in/{number}.xml", pubmed(*files[number]))
        if chance.random() < 0.3:
            path.unlink()
            del files[number]
        loaded = {}
        for _, (records, deleted) in sorted(files.items()):
            loaded |= {(pmid, version): title for pmid, version, title in records}
            loaded = {key: title for key, title in loaded.items() if key not in deleted}
        current = list({pmid: title for (pmid, _), title in sorted(loaded.items())}.values())
        dedupe = chance.random() < 0.5
        expected = sorted(filter(None, set(current) if dedupe else current))
        note = nights.ingest(dedupe=dedupe)
        assert sorted(nights.texts()) == expected
        assert (note.documents, note.empty) == (len(expected), current.count(""))
        assert note.superseded == sum(len(f[0]) for f in files.values()) - len(current)
