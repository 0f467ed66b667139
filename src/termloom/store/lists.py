"""A run's keywords and collocations: how they are stored, and reading them from an index."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import polars as pl
from pymongo import IndexModel
from pymongo.collection import Collection

from termloom.methods.collocations.look_up import form_and_key
from termloom.methods.collocations.tables import COLLOCATIONS
from termloom.store import runs, terms
from termloom.store.mongo import Document, only, open_corpus
from termloom.store.results import SEARCH_INDEX, Layout
from termloom.text.languages import find_language

# A stored row is a document, with its keywords best first. Its `rank` is its place among them.
KEYWORD_LAYOUT = Layout(
    [IndexModel(SEARCH_INDEX)],
    pl.concat_str("document", pl.col("keywords").list.join(" "), separator=" "),
)
KEYWORD_FIELDS = only(["document", "category", "url", "keywords", "scores"])
PAIR_FIELDS = only(COLLOCATIONS)
WORD_FORMS = "word_forms"  # the inflections of the words of a run's pairs
# A word's right collocations start with it.
_SIDES = {"right": ["left"], "left": ["right"], "both": ["left", "right"]}


@dataclass(frozen=True)
class Listing:
    run_id: str
    metric: str
    rows: list[Document]
    total: int | None = None  # the rows on all pages; None for pairs, which are slow to count
    word_forms: Sequence[str] = ()  # of the word that was looked up


def pair_layout(leading_frequency: int) -> Layout:
    """Index each word together with the rank, so that a look-up reads only the rows it returns."""
    leading = IndexModel("rank", partialFilterExpression={"frequency": {"$gte": leading_frequency}})
    return Layout([*(IndexModel([(side, 1), ("_id", 1)]) for side in _SIDES["both"]), leading])


def collocates_query(forms: Sequence[str], direction: str) -> Document:
    return {"$or": [{side: {"$eq": form}} for side in _SIDES[direction] for form in forms]}


def read_collocates(
    uri: str,
    corpus_name: str,
    word: str = "",
    *,
    direction: str = "both",
    metric: str | None = None,
    limit: int = 20,
) -> Listing:
    """The best pairs of a word, or with no word those of the corpus, ranked from 1."""
    forms: list[str] = []

    def read(collection: Collection[Document], summary: Document) -> tuple[None, list[Document]]:
        if word.strip():
            form, key = form_and_key(word, find_language(summary["language"]))
            inflected = runs.collection(collection.database, summary["run_id"], WORD_FORMS)
            listed = inflected.find_one({"_id": key})
            forms[:] = listed["forms"] if listed else [form, key]
            found = collection.find(collocates_query(forms, direction), PAIR_FIELDS).sort("_id")
        else:
            leading = {
                "frequency": {"$gte": summary["leading_frequency"]},
                "boilerplate": {"$ne": True},
            }
            found = collection.find(leading, PAIR_FIELDS, hint=[("rank", 1)]).sort("rank")
        return None, [row | {"rank": rank} for rank, row in enumerate(found.limit(limit), 1)]

    return replace(_listing(uri, corpus_name, "collocations", metric, read), word_forms=forms)


def read_keywords(
    uri: str,
    corpus_name: str,
    metric: str | None = None,
    *,
    search: str = "",
    offset: int = 0,
    limit: int = 50,
) -> Listing:
    """Documents in order. Each word of `search` must begin a word of their id or keywords."""

    def read(collection: Collection[Document], summary: Document) -> tuple[int, list[Document]]:
        if not search.strip():
            return summary["rows"], terms.page(collection, offset, limit, KEYWORD_FIELDS)
        return terms.matching(collection, search, offset, limit, KEYWORD_FIELDS)

    return _listing(uri, corpus_name, "keywords", metric, read)


def _listing(
    uri: str,
    corpus_name: str,
    kind: str,
    metric: str | None,
    read: Callable[[Collection[Document], Document], tuple[int | None, list[Document]]],
) -> Listing:
    def of_run(run: Document) -> Listing:
        summaries = run.get(kind)
        if not summaries:
            raise terms.NoTermsError(
                f"this corpus has no {kind}; list their metrics under `{kind}:` in its file, "
                "then refresh it"
            )
        name = metric or next(iter(summaries))
        if name not in summaries:
            raise terms.NoTermsError(
                f"this run has no {kind} by {name!r}; choose from {', '.join(summaries)}"
            )
        collection = runs.collection(database, run["_id"], f"{kind}_{name}")
        about = {"language": run["language"], "run_id": run["_id"]}
        total, rows = read(collection, summaries[name] | about)
        return Listing(run["_id"], name, rows, total)

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, None, of_run)
