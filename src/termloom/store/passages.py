"""A run's passages in MongoDB: their text, and where each word and each candidate is used.

What depends on a passage alone is stored once, by the run that first tagged it. That run's
PASSAGES, USES and WORDS are a segment, which later runs go on reading. Each run adds only what
depends on the whole corpus: which document holds which passage, and what each short form means.

A place is the number of a passage in the run's reading order. A passage that several documents
hold has several places, and one that has left the corpus has none.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Self

import polars as pl

from termloom.errors import TermloomError
from termloom.methods.concordance.postings import Postings, key_ranges
from termloom.store import runs
from termloom.store.mongo import Database, Document

PASSAGES, USES, WORDS = "passages", "uses", "words"
SEGMENT_COLLECTIONS = PASSAGES, USES, WORDS
PLACES, PLACE_LIST, SHORT_FORMS = "places", "place_list", "short_forms"

_USE = {"passage": pl.Int64(), "start": pl.Int32(), "end": pl.Int32(), "order": pl.Int32()}
POSTINGS = {
    USES: Postings("concept", pl.Schema(_USE)),
    SHORT_FORMS: Postings("concept", pl.Schema(_USE | {"place": pl.Int32()})),
    WORDS: Postings("letters", pl.Schema({"passage": pl.Int64()})),
    # Every place is listed under one name, so that all are read at once.
    PLACE_LIST: Postings("name", pl.Schema({"passage": pl.Int64(), "place": pl.Int32()})),
}
ALL_PLACES = "all"
_QUERY_PLACES = 2_000


class MissingPassageError(TermloomError):
    """A use points to a passage that is not stored, as when its run is pruned during a read."""

    def __init__(self) -> None:
        super().__init__("MongoDB lacks some of this run's passages; start a full refresh")


@dataclass(frozen=True)
class RunPassages:
    """A run never changes, so this also serves as the key of what is remembered about it."""

    database: Database
    run_id: str
    started_at: datetime | None
    run: Document = field(compare=False)

    @classmethod
    def of(cls, database: Database, run: Document) -> Self | None:
        """None for a run of format 1, which has no segments."""
        if "segments" not in run:
            return None
        return cls(database, run["_id"], run.get("started_at"), run)

    @property
    def place_count(self) -> int:
        return len(_places(self))

    def uses(self, concepts: Collection[str]) -> pl.DataFrame:
        """Each use's `concept`, `place`, `passage`, `start`, `end`, and `order` as an example."""
        plain = self._look_up(USES, self.run["segments"], concepts).join(_places(self), "passage")
        return pl.concat([plain, self._look_up(SHORT_FORMS, [self.run_id], concepts)])

    def word_places(self, words: Collection[str]) -> pl.DataFrame:
        """A row for each `place` of each word's `letters`."""
        return self._look_up(WORDS, self.run["segments"], words).join(_places(self), "passage")

    def texts(self, places: Iterable[int]) -> Iterator[tuple[int, str]]:
        """Each of these places with its text, in reading order."""
        places = set(places)
        wanted = _places(self).filter(pl.col("place").is_in(places))
        if len(wanted) < len(places):
            raise MissingPassageError
        for some in wanted.iter_slices(_QUERY_PLACES):
            ids = some["passage"].unique().to_list()
            query = {"_id": {"$in": ids}}
            texts = {
                row["_id"]: row["text"]
                for segment in self.run["segments"]
                for row in runs.collection(self.database, segment, PASSAGES).find(query)
            }
            if len(texts) < len(ids):
                raise MissingPassageError
            yield from ((place, texts[passage]) for passage, place in some.iter_rows())

    def at(self, places: Iterable[int]) -> dict[int, Document]:
        """For each of these places, its `text` and what PLACES says of its document."""
        texts, found = dict(self.texts(places)), {}
        collection = runs.collection(self.database, self.run_id, PLACES)
        for some in pl.DataFrame({"place": list(texts)}).iter_slices(_QUERY_PLACES):
            for row in collection.find({"_id": {"$in": some["place"].to_list()}}):
                found[row["_id"]] = row | {"text": texts[row["_id"]]}
        if len(found) < len(texts):
            raise MissingPassageError
        return found

    def _look_up(self, kind: str, run_ids: Iterable[str], names: Collection[str]) -> pl.DataFrame:
        chunks: list[Document] = []
        for run_id in run_ids if names else ():
            if (bits := _bucket_bits(self, kind, run_id)) is not None:
                query = [{"_id": {"$gte": a, "$lte": b}} for a, b in key_ranges(names, bits)]
                chunks += runs.collection(self.database, run_id, kind).find({"$or": query})
        return POSTINGS[kind].look_up(chunks, names)


def forget_runs() -> None:
    """Clear what is remembered about every run."""
    _bucket_bits.cache_clear()
    _places.cache_clear()


@lru_cache(maxsize=256)
def _bucket_bits(passages: RunPassages, kind: str, run_id: str) -> int | None:
    """Every chunk of an index has the same number, so read any. None if the index is empty."""
    first = runs.collection(passages.database, run_id, kind).find_one({}, ["bucket_bits"])
    return first["bucket_bits"] if first else None


@lru_cache(maxsize=8)
def _places(passages: RunPassages) -> pl.DataFrame:
    """Each `passage` with its `place`, in reading order."""
    listed = passages._look_up(PLACE_LIST, [passages.run_id], [ALL_PLACES])
    return listed.select("passage", "place").sort("place")
