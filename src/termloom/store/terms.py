"""Reading ranked terms: a page, a search or one key, each from an index and from one whole run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from pymongo.collection import Collection
from pymongo.errors import OperationFailure

from termloom.errors import TermloomError
from termloom.glossary import Status
from termloom.methods.terms.tables import TERMS
from termloom.store import details, runs
from termloom.store.entries import decided_keys, statuses
from termloom.store.mongo import Database, Document, only, open_corpus
from termloom.store.review_log import settle
from termloom.store.search import filtered, narrowed, searched

Result = TypeVar("Result")
FIELDS = only(TERMS)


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
    offset: int = 0,
    limit: int = 50,
) -> Terms:
    """Rows in rank order. By default the run is the published one, and the metric its first."""

    def read(run: Document) -> Terms:
        name = chosen_metric(run, metric)
        collection = runs.collection(database, run["_id"], name)
        settle(database)
        where = narrowed(words, min_frequency) | _with_status(database, status, key)
        if search.strip():
            found = searched(collection, search, where, offset, limit)
        elif where:
            found = filtered(collection, where, offset, limit)
        else:
            rows = page(collection, offset, limit)
            return listed(database, run, name, rows, run["metrics"][name]["rows"])
        rows = _at(collection, found.ranks, FIELDS)
        return listed(database, run, name, rows, found.total, found.more)

    with open_corpus(uri, corpus_name) as database:
        return from_one_run(database, run_id, read)


def chosen_metric(run: Document, metric: str | None) -> str:
    name = metric or next(iter(run["metrics"]))
    if name not in run["metrics"]:
        raise NoTermsError(
            f"this run has no metric {name!r}; choose from {', '.join(run['metrics'])}"
        )
    return name


def listed(
    database: Database,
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
    return Terms(run["_id"], metric, total, rows, more, statuses(database, keys), ranks)


def _with_status(database: Database, status: Status | None, key: str | None) -> Document:
    wanted: Document = {} if key is None else {"$in": [key]}
    if status == "undecided":
        wanted["$nin"] = list(decided_keys(database))
    elif status:
        keys = (name for name, given in decided_keys(database).items() if given == status)
        wanted["$in"] = [name for name in keys if key in (None, name)]
    return {"key": wanted} if wanted else {}


def from_one_run(
    database: Database, run_id: str | None, read: Callable[[Document], Result]
) -> Result:
    """What `read` gives for the record of a readable run that was whole throughout."""
    while True:
        run = readable_run(database, run_id)
        try:
            result = read(run)
        except OperationFailure:
            if not _pruned(database, run["_id"]):
                raise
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
