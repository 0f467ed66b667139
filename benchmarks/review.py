"""A simulated review: the gold list decides, and the queue is refitted as the pages refit it."""

from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.harness import print_table
from benchmarks.quality import DOMAINS, evidence_and_gold, ranked
from termloom.glossary.learning import POOL, Features
from termloom.methods.terms import ranking
from termloom.methods.terms.metrics import METRICS, termhood

DECISIONS = 1_000
PAGE = 50


def is_term(rows, gold):
    """A reviewer accepts a row if the gold list has one of its spellings."""
    return np.array([any(text.lower() in gold for text in row["variants"]) for row in rows])


def found_by_queue(rows, truth):
    features, labels = Features.of(rows, METRICS["termhood"].signals), np.full(len(rows), np.nan)
    for _ in range(DECISIONS // PAGE):
        waiting = np.where(np.isnan(labels), features.scores(labels), -np.inf)
        page = np.argsort(-waiting, kind="stable")[:PAGE]
        labels[page] = truth[page]
    return int(np.nansum(labels))


def simulate(folder):
    """The terms found in C-value order, in termhood order and by the queue."""
    evidence, terms = evidence_and_gold(folder, "en")
    gold = set(terms.str.to_lowercase())
    by_c_value = ranked(METRICS["c_value"], evidence).head(DECISIONS).to_dicts()
    pool = ranking.rank(termhood.score(evidence), POOL, list(termhood.SIGNALS)).sort("rank")
    rows = evidence.engine.collect(pool).to_dicts()
    truth = is_term(rows, gold)
    return is_term(by_c_value, gold).sum(), truth[:DECISIONS].sum(), found_by_queue(rows, truth)


def main(data):
    found = {name: simulate(Path(data) / f"gold/acter-en-{name}") for name in DOMAINS}
    ratios = {name: queue / c_value for name, (c_value, _, queue) in found.items()}
    rows = [[name, *found[name], f"{ratios[name]:.2f}"] for name in DOMAINS]
    print_table(
        ["Terms in 1,000 decisions", "C-value", "Termhood", "Queue", "Queue ÷ C-value"],
        [*rows, ["mean", "", "", "", f"{mean(ratios.values()):.2f}"]],
    )
