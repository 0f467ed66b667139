"""Finding ranked rows by their words, length, frequency or key, with a bound on the work."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pymongo.collection import Collection

from termloom.store.mongo import Document
from termloom.store.results import (
    BAND_INDEX,
    FREQUENCY_BANDS,
    KEY_INDEX,
    SEARCH_INDEX,
    has_index,
)
from termloom.text.search_words import query_words

MAX_WORDS = 12
# Matches are counted this far, or to the end of the page that is asked for.
COUNTED = 5_000
# A search whose every word is commoner than COUNTED looks through this many top rows first.
TOP_ROWS = 15_000


@dataclass(frozen=True)
class Found:
    ranks: list[int]  # of the page
    total: int
    more: bool = False  # whether there may be matches beyond `total`


def narrowed(words: str | None, min_frequency: int) -> Document:
    """A query for a length, such as "2" or "2+", and a least frequency."""
    if not words and min_frequency <= 1:
        return {}
    least = int((words or "1+").rstrip("+"))
    lengths = [least] if words and words[-1] != "+" else list(range(least, MAX_WORDS + 1))
    lowest = max(band for band in FREQUENCY_BANDS if band <= min_frequency)
    # With a list of values, unlike a range, MongoDB can read the index in rank order.
    bands = [band for band in FREQUENCY_BANDS if band >= lowest]
    query: Document = {"words": {"$in": lengths}, "band": {"$in": bands}}
    return query if lowest == min_frequency else query | {"frequency": {"$gte": min_frequency}}


def filtered(collection: Collection[Document], where: Document, offset: int, limit: int) -> Found:
    by_band = "band" in where and not _by_key(where) and has_index(collection, BAND_INDEX)
    return _in_rank_order(collection, where, offset, limit, by_band=by_band)


def _in_rank_order(
    collection: Collection[Document], where: Document, offset: int, limit: int, *, by_band: bool
) -> Found:
    index = KEY_INDEX if _by_key(where) else BAND_INDEX if by_band else [("_id", 1)]
    bound = max(COUNTED, offset + limit + 1)
    total = collection.count_documents(where, hint=index, limit=bound + 1)
    rows = collection.find(where, {"_id": 1}, hint=index).sort("_id").skip(offset).limit(limit)
    return Found([row["_id"] for row in rows], min(total, bound), total > bound)


def searched(
    collection: Collection[Document],
    text: str,
    where: Document,
    offset: int,
    limit: int,
    *,
    whole: bool = False,
    keys: Sequence[str] = (),
    first_ranking: Collection[Document] | None = None,
) -> Found:
    """Rows in which each word of the text begins a word, and also the rows of `keys`.

    A very broad search stops counting early, unless `whole` is set. A ranking with no index of its
    own words uses that of its run's `first_ranking`.
    """
    words = sorted(query_words(text), key=len, reverse=True)
    if not words:
        return Found([], 0)
    query = {"$and": list(map(_begins, words)), **where}
    named = {"key": {"$in": list(keys)}}
    indexed = None if _by_key(where) else _with_search_index(collection, first_ranking)
    if indexed is None:
        either = {"$or": [query, named], **where}
        return _in_rank_order(collection, either, offset, limit, by_band=False)
    extra = collection.find({"$and": [named, where]}, {"_id": 1}, hint=KEY_INDEX) if keys else ()
    named_ranks = {row["_id"] for row in extra}
    counts = {
        word: indexed.count_documents(_begins(word), hint=SEARCH_INDEX, limit=COUNTED)
        for word in words
    }
    rarest = min(words, key=counts.__getitem__)
    if counts[rarest] == COUNTED and not whole:
        top = collection.find({"_id": {"$lte": TOP_ROWS}, **query}, {"_id": 1}, hint="_id_")
        ranks = sorted({*(row["_id"] for row in top), *(r for r in named_ranks if r <= TOP_ROWS)})
        # One or two letters match too many rows to be worth reading them all.
        if len(ranks) > offset + limit or (len(rarest) <= 2 and rarest.isascii()):
            more = collection.find_one({"_id": TOP_ROWS + 1}, {"_id": 1}) is not None
            return Found(ranks[offset : offset + limit], len(ranks), more)
    rows = indexed.find(query, {"_id" if indexed is collection else "key": 1}, hint=SEARCH_INDEX)
    if len(words) > 1:
        rows = rows.min([("search", rarest), ("_id", 0)])
        rows = rows.max([("search", rarest + "\U0010ffff"), ("_id", 0)])
    matches = rows if indexed is collection else _with_keys(collection, rows)
    ranks = sorted({row["_id"] for row in matches} | named_ranks)
    return Found(ranks[offset : offset + limit], len(ranks))


def _with_search_index(*collections: Collection[Document] | None) -> Collection[Document] | None:
    given = (collection for collection in collections if collection is not None)
    return next((collection for collection in given if has_index(collection, SEARCH_INDEX)), None)


def _with_keys(collection: Collection[Document], rows: Iterable[Document]) -> Iterator[Document]:
    """The collection's rows that have the keys of these."""
    keys = (row["key"] for row in rows)
    while some := list(islice(keys, COUNTED)):
        yield from collection.find({"key": {"$in": some}}, {"_id": 1}, hint=KEY_INDEX)


def _begins(word: str) -> Document:
    # An anchored literal is the one form of prefix that MongoDB answers from the index alone.
    return {"search": {"$regex": f"^{re.escape(word)}"}}


def _by_key(where: Document) -> bool:
    return "$in" in where.get("key", {})
