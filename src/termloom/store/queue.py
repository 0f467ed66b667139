"""Reading the review queue. `glossary.learning` gives its order."""

from functools import lru_cache

from termloom.glossary import learning
from termloom.store import details, runs, terms
from termloom.store.mongo import Document, only, open_corpus, open_database
from termloom.store.review_log import read_glossary

_COUNTS = ["rank", "term", "key", "score", "frequency", "documents", "nested"]


def read_queue(uri: str, corpus_name: str, offset: int = 0, limit: int = 50) -> terms.Terms:
    def read(run: Document) -> terms.Terms:
        metric, glossary = learning.queue_metric(list(run["metrics"])), read_glossary(database, run)
        decided = glossary.decided
        rows = _top_rows(uri, corpus_name, run["_id"], metric, learning.pool_size(len(decided)))
        if not rows:
            return terms.listed(database, glossary, run, metric, [], 0)
        below = decided.keys() - {row["key"] for row in rows}
        rows = [
            *rows,
            *details.ranked(database, run["_id"], metric, below, _fields(metric)).values(),
        ]
        waiting = learning.queue(rows, decided, metric)
        keys = waiting[offset : offset + limit]
        found = details.ranked(database, run["_id"], metric, keys, terms.TERMS)
        # Rows are missing only if the run was pruned meanwhile, and then the queue is read again.
        page = [found[key] for key in keys if key in found]
        more = run["metrics"][metric]["rows"] > len(rows)
        return terms.listed(database, glossary, run, metric, page, len(waiting), more)

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, None, read)


def _fields(metric: str) -> list[str]:
    return [*_COUNTS, *learning.signals_of(metric)]


@lru_cache(maxsize=4)
def _top_rows(uri: str, corpus_name: str, run_id: str, metric: str, size: int) -> list[Document]:
    """These can be remembered, because a published run never changes."""
    with open_database(uri, corpus_name) as database:
        return terms.page(runs.collection(database, run_id, metric), 0, size, only(_fields(metric)))
