"""Reading a stored run's concordance, a page at a time.

Only the lines on the page are cut out of their passages. Sorting, and finding a phrase, have to
read many passages, so their results are remembered for the pages that follow.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from termloom.methods.concordance import word_index
from termloom.methods.concordance.lines import cut_lines, sort_keys
from termloom.methods.concordance.options import Order
from termloom.methods.concordance.queries import Query
from termloom.sources.places import page_of
from termloom.store import details, runs, terms
from termloom.store.mongo import Database, Document, open_corpus
from termloom.store.passages import RunPassages, forget_runs
from termloom.store.ranked_terms import RunTerms
from termloom.store.translations import UNITS
from termloom.text.keys import concept
from termloom.text.languages import find_language
from termloom.text.tokens import Numbers

# One request reads no more text than about this. The command has no such limit.
READ_CHARACTERS = 60_000_000
# A passage that is opened shows about this many characters on each side of the match.
PASSAGE_REACH = 1_500
REMEMBERED = 32
_BATCH_CHARACTERS = 4_000_000
_SPAN = ["place", "start", "end"]


@dataclass(frozen=True)
class Lines:
    run_id: str
    term: Document | None  # the `key` and `headword`, if the lines are those of a listed term
    is_term: bool  # the lines are the counted uses of a term, and not just matches of the words
    total: int
    complete: bool  # if not, there was too much text, and the lines are from its first part only
    lines: list[Document]


def read_lines(
    uri: str,
    corpus_name: str,
    text: str = "",
    *,
    key: str | None = None,
    phrase: bool = False,
    order: Order = "position",
    run_id: str | None = None,
    offset: int = 0,
    limit: int = 50,
) -> Lines:
    """The lines of the term with this `key`, or else of the `text` that a user typed."""

    def read(run: Document) -> Lines:
        index = _open(database, run)
        name = concept(key) if key else None if phrase else _term_named(index, text)
        uses, complete = _sorted_uses(index, name, "" if name else text, order)
        page = uses[offset : offset + limit].tolist()
        passages = index.at(place for place, _, _ in page)
        lines = cut_lines([(passages[place], start, end) for place, start, end in page]).to_dicts()
        for line, (place, start, end) in zip(lines, page, strict=True):
            line |= {"passage": place, "start": start, "end": end}
            if run.get("translations"):
                line["translation"] = _translation(index, passages[place], start)
        row = name and details.candidates(database, run["_id"], [name]).get(name)
        term = {"key": row["key"], "headword": row["headword"]} if row else None
        return Lines(run["_id"], term, name is not None, len(uses), complete, lines)

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, run_id, read)


def read_passage(
    uri: str, corpus_name: str, run_id: str | None, place: int, start: int, end: int
) -> Document:
    """The text `before` and `after` a line's `match`, with its line breaks."""

    def read(run: Document) -> Document:
        index = _open(database, run)
        passage = index.at([place])[place] if 0 <= place < index.place_count else None
        if passage is None or not start < end <= len(passage["text"]):
            raise terms.NoTermsError("this run has no such passage; look the term up again")
        text = passage["text"]
        before, after = text[:start], text[end:]
        if len(before) > PASSAGE_REACH:
            before = "…" + before[-PASSAGE_REACH:].split(" ", 1)[-1]
        if len(after) > PASSAGE_REACH:
            after = after[:PASSAGE_REACH].rsplit(" ", 1)[0] + "…"
        cited = {"document": passage["id"], "source": passage["source"]}
        quoted = {"before": before, "match": text[start:end], "after": after}
        return {"run_id": run["_id"], **cited, "page": page_of(passage, start), **quoted}

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, run_id, read)


def forget() -> None:
    """Clear what is remembered, so that the next request does all its work."""
    _term_named.cache_clear()
    _sorted_uses.cache_clear()
    forget_runs()


def _open(database: Database, run: Document) -> RunPassages:
    if passages := RunPassages.of(database, run):
        return passages
    raise terms.NoTermsError(
        "this run is from a release that stored no concordance; refresh the corpus"
    )


def _translation(index: RunPassages, passage: Document, start: int) -> str | None:
    """The translation of the unit that holds this character, if it is in one."""
    earlier = {"doc": passage["doc"], "part": passage["part"], "offset": {"$lte": start}}
    units = runs.collection(index.database, index.run_id, UNITS)
    unit = units.find_one(earlier, sort=[("offset", -1)])
    return unit["translation"] if unit and start < unit["offset"] + len(unit["text"]) else None


@lru_cache(REMEMBERED)
def _term_named(index: RunPassages, text: str) -> str | None:
    query = Query(text, find_language(index.run["language"]))
    abbreviated = RunTerms(index.database, index.run).with_acronyms([text])
    # These uses are remembered, so those of the chosen term are not read again.
    counted = [name for name in query.concepts if len(_sorted_uses(index, name, "", "position")[0])]
    return query.choose(counted, [concept(row["key"]) for row in abbreviated])


@lru_cache(REMEMBERED)
def _sorted_uses(
    index: RunPassages, name: str | None, text: str, order: Order
) -> tuple[Numbers, bool]:
    """The place, start and end of each use of a concept or a phrase, and whether that is all."""
    if order == "position":
        if name is None:
            return _matches(index, text)
        return index.uses([name]).select(_SPAN).sort(_SPAN).to_numpy(), True
    uses, complete = _sorted_uses(index, name, text, "position")
    batches, all_read = _read(index, uses[:, 0])
    texts = {place: text for batch in batches for place, text in batch.items()}
    uses = uses if all_read else uses[uses[:, 0] <= max(texts)]
    places, starts, ends = uses.T.tolist()
    keys = sort_keys(zip(map(texts.__getitem__, places), starts, ends, strict=True), order)
    ordered = keys.to_frame("key").with_row_index().sort("key", "index", nulls_last=True)
    return uses[ordered["index"].to_numpy()], complete and all_read


def _matches(index: RunPassages, text: str) -> tuple[Numbers, bool]:
    query = Query(text, find_language(index.run["language"]))
    readings = query.finder.readings["letters"].to_list()
    listed = index.word_places(word_index.possible_words(readings))
    places = {word: rows["place"].to_numpy() for (word,), rows in listed.group_by("letters")}
    likely = [word_index.likely_places(letters, places) for letters in readings]
    batches, complete = _read(index, np.concatenate([np.empty(0, np.int32), *likely]))
    found = [np.empty((0, 3), np.int64)]
    for batch in batches:
        matches = query.matches(pl.Series(batch.values()))
        found.append(matches.with_columns(row=pl.Series(list(batch))[matches["row"]]).to_numpy())
    return np.concatenate(found), complete


def _read(index: RunPassages, places: Numbers) -> tuple[list[dict[int, str]], bool]:
    """The texts at these places in batches, up to the limit, and whether that was all of them."""
    batches: dict[int, dict[int, str]] = defaultdict(dict)
    characters = 0
    for place, text in index.texts(places.tolist()):
        if characters > READ_CHARACTERS:
            return list(batches.values()), False
        batches[characters // _BATCH_CHARACTERS][place] = text
        characters += len(text)
    return list(batches.values()), True
