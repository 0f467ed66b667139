"""The undecided terms, likeliest first by what the decisions so far teach."""

from functools import lru_cache

import numpy as np

from termloom.glossary.learning import Features
from termloom.methods.terms.metrics.termhood import SIGNALS
from termloom.store import details, runs, terms
from termloom.store.entries import decided_keys
from termloom.store.mongo import Document, only, open_corpus, open_database
from termloom.store.review_log import settle

# The queue draws on this many top terms, and on as many more for each half of them decided.
POOL = 6_000
LEARNT = ["rank", "term", "key", "score", "frequency", "documents", "nested", *SIGNALS]
_LABELS = {"accepted": 1.0, "rejected": 0.0}


def read_queue(uri: str, corpus_name: str, offset: int = 0, limit: int = 50) -> terms.Terms:
    def read(run: Document) -> terms.Terms:
        metric = "termhood" if "termhood" in run["metrics"] else next(iter(run["metrics"]))
        settle(database)
        decided = decided_keys(database)
        size = POOL * (1 + 2 * len(decided) // POOL)
        rows = _pool(uri, corpus_name, run["_id"], metric, size)
        if not rows:
            return terms.listed(database, run, metric, [], 0)
        below = decided.keys() - {row["key"] for row in rows}
        rows = [*rows, *details.ranked(database, run["_id"], metric, below, LEARNT).values()]
        labels = np.array([_LABELS.get(decided.get(row["key"], ""), np.nan) for row in rows])
        order = np.argsort(-Features.of(rows).scores(labels), kind="stable")
        waiting = [rows[place]["key"] for place in order if rows[place]["key"] not in decided]
        keys = waiting[offset : offset + limit]
        shown = details.ranked(database, run["_id"], metric, keys, terms.TERMS)
        more = run["metrics"][metric]["rows"] > len(rows)
        return terms.listed(database, run, metric, [shown[key] for key in keys], len(waiting), more)

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, None, read)


@lru_cache(maxsize=4)
def _pool(uri: str, corpus_name: str, run_id: str, metric: str, size: int) -> list[Document]:
    """A published run never changes."""
    with open_database(uri, corpus_name) as database:
        fields = only(LEARNT)
        return terms.page(runs.collection(database, run_id, metric), 0, size, fields)
