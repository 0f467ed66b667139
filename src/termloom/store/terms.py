"""Reading ranked terms: a page, a search or one key, each from an index and from one whole run."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar

from pymongo.collection import Collection
from pymongo.errors import OperationFailure

from termloom.errors import TermloomError
from termloom.glossary import Status
from termloom.glossary.entries import Entry
from termloom.glossary.snapshot import Glossary
from termloom.methods.terms.tables import REFERENCE_FREQUENCY, TERMS
from termloom.store import details, runs, translations
from termloom.store.mongo import Database, Document, only, open_corpus
from termloom.store.passages import MissingPassageError
from termloom.store.review_log import read_glossary
from termloom.store.search import filtered, narrowed, searched
from termloom.text.keys import concept

Result = TypeVar("Result")
FIELDS = only([*TERMS, REFERENCE_FREQUENCY])
UNRANKED_ENTRIES = 50


class NoTermsError(TermloomError):
    """The run or metric that was asked for has no terms to show."""


@dataclass(frozen=True)
class Terms:
    run_id: str
    metric: str
    total: int  # the rows that match, on all pages
    rows: list[Document]
    more: bool  # whether counting stopped at `total`
    statuses: dict[str, Status]  # of review, by key
    ranks: dict[str, dict[str, int]]  # under each other metric, by key
    headwords: dict[str, str]  # of the terms that have an entry, by key
    # Entries that match the search but are not in this ranking: `key`, `headword` and `status`.
    unranked: list[Document] = field(default_factory=list)
    target: str | None = None  # the language into which the run translates
    translations: dict[str, list[Document]] = field(default_factory=dict)  # as reviewed, by key


def read_terms(
    uri: str,
    corpus_name: str,
    metric: str | None = None,
    *,
    run_id: str | None = None,
    search: str = "",
    key: str | None = None,
    words: str | None = None,
    min_frequency: int = 1,
    status: Status | None = None,
    inconsistent: bool = False,
    offset: int = 0,
    limit: int = 50,
) -> Terms:
    """Rows in rank order. By default the run is the published one, and the metric its first."""

    def read(run: Document) -> Terms:
        name = chosen_metric(run, metric)
        collection = runs.collection(database, run["_id"], name)
        glossary = read_glossary(database, run)
        among = None if key is None else [key]
        if inconsistent:
            flagged = translations.inconsistent_keys(database, run)
            among = [each for each in flagged if key in (None, each)]
        where = narrowed(words, min_frequency) | _with_status(glossary, status, among)
        unranked: list[Document] = []
        if search.strip():
            entries = glossary.search(search)
            keys = [term.key for entry in entries for term in glossary.terms(entry)]
            translated, more = translations.keys_translated_as(database, run, search)
            first = runs.collection(database, run["_id"], chosen_metric(run, None))
            named = keys + translated
            found = searched(
                collection, search, where, offset, limit, keys=named, first_ranking=first
            )
            found = replace(found, more=found.more or more)
            if not (offset or key or words or min_frequency > 1 or inconsistent):
                ranked = details.ranked(database, run["_id"], name, keys, [])
                unranked = _unranked(glossary, entries, ranked, status)
        elif where:
            found = filtered(collection, where, offset, limit)
        else:
            rows = page(collection, offset, limit)
            return listed(database, glossary, run, name, rows, run["metrics"][name]["rows"])
        rows = _at(collection, found.ranks, FIELDS)
        terms = listed(database, glossary, run, name, rows, found.total, found.more)
        return replace(terms, unranked=unranked)

    with open_corpus(uri, corpus_name) as database:
        return from_one_run(database, run_id, read)


def chosen_metric(run: Document, metric: str | None) -> str:
    name = metric or next(iter(run["metrics"]))
    if name not in run["metrics"]:
        raise NoTermsError(
            f"this run has no metric {name!r}; choose from {', '.join(run['metrics'])}"
        )
    return name


def _unranked(
    glossary: Glossary, entries: list[Entry], ranked: Container[str], status: Status | None
) -> list[Document]:
    found = (
        {"key": glossary.key(entry), "headword": entry.headword, "status": glossary.status(entry)}
        for entry in entries
        if not any(term.key in ranked for term in glossary.terms(entry))
    )
    return list(islice((row for row in found if status in (None, row["status"])), UNRANKED_ENTRIES))


def listed(
    database: Database,
    glossary: Glossary,
    run: Document,
    metric: str,
    rows: list[Document],
    total: int,
    more: bool = False,
) -> Terms:
    keys = [row["key"] for row in rows]
    ranks = {
        other: {
            key: row["rank"]
            for key, row in details.ranked(database, run["_id"], other, keys, ["rank"]).items()
        }
        for other in run["metrics"]
        if other != metric
    }
    statuses = {key: glossary.term_status(key) for key in keys}
    terms = Terms(run["_id"], metric, total, rows, more, statuses, ranks, glossary.headwords(keys))
    return _translated(database, glossary, run, terms) if translations.target_of(run) else terms


def _translated(database: Database, glossary: Glossary, run: Document, terms: Terms) -> Terms:
    """Give the rows the fields of `extract --target`, and add what reviewers made of those."""
    stored = translations.translated_rows(database, run, [row["key"] for row in terms.rows])
    rows, reviewed = [], {}
    for row in terms.rows:
        key = row["key"]
        rows.append(row | stored.get(key, {"translations": [], "inconsistent": False}))
        entry = next(iter(glossary.holders(concept(key))), None)
        reviewed[key] = translations.reviewed(run, entry, stored.get(key))
    return replace(terms, rows=rows, target=translations.target_of(run), translations=reviewed)


def _with_status(glossary: Glossary, status: Status | None, among: list[str] | None) -> Document:
    """A query for the terms that have this status, of all terms or `among` some keys."""
    wanted: Document = {} if among is None else {"$in": among}
    if status == "undecided":
        wanted["$nin"] = list(glossary.decided)
    elif status:
        keys = glossary.decided if among is None else among
        wanted["$in"] = [key for key in keys if glossary.decided.get(key) == status]
    return {"key": wanted} if wanted else {}


def from_one_run(
    database: Database, run_id: str | None, read: Callable[[Document], Result]
) -> Result:
    """Call `read` with a run's record, and start again if the run was pruned meanwhile."""
    failed_on = None
    while True:
        run = readable_run(database, run_id)
        try:
            result = read(run)
        except (OperationFailure, MissingPassageError):
            # A run that was replaced just now loses some indexes, or the passages that its uses
            # point to. So read once more.
            if failed_on == run["_id"] and not _pruned(database, run["_id"]):
                raise
            failed_on = run["_id"]
            continue
        # A later run may have been published, and this one pruned, while we read.
        if not _pruned(database, run["_id"]):
            return result


def readable_run(database: Database, run_id: str | None = None) -> Document:
    """The record of the published run, or of an earlier one that is still kept."""
    wanted = run_id or runs.pointer(database)["run_id"]
    if wanted is None:
        raise NoTermsError("no run of this corpus is published yet; refresh it")
    run = runs.find_run(database, wanted)
    if run is None or not runs.was_published(database, wanted):
        raise NoTermsError("no such run was published; ask for the current terms instead")
    if not run.get("pruned"):
        return run
    if run_id is None and runs.pointer(database)["run_id"] != wanted:
        return readable_run(database)
    raise NoTermsError("this run is past retention and was removed; ask for the current terms")


def page(
    collection: Collection[Document], offset: int, limit: int, fields: Document = FIELDS
) -> list[Document]:
    return list(collection.find({"_id": {"$gt": offset}}, fields).sort("_id").limit(limit))


def matching(
    collection: Collection[Document], text: str, offset: int, limit: int, fields: Document = FIELDS
) -> tuple[int, list[Document]]:
    """Rows in which each word of the text begins a word."""
    found = searched(collection, text, {}, offset, limit, whole=True)
    return found.total, _at(collection, found.ranks, fields)


def _at(collection: Collection[Document], ranks: list[int], fields: Document) -> list[Document]:
    return list(collection.find({"_id": {"$in": ranks}}, fields).sort("_id"))


def _pruned(database: Database, run_id: str) -> bool:
    return bool((runs.find_run(database, run_id) or {}).get("pruned"))
