"""Seeds: combining them into queries, and finding the next ones."""

import random
from collections.abc import Collection, Sequence
from itertools import combinations
from math import comb
from typing import Any

import narwhals as nw
import polars as pl

from termloom.bootcat.settings import LONGEST_SEED
from termloom.errors import UsageError
from termloom.methods.terms import ranking
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics import METRICS
from termloom.methods.word_lists import term_keys
from termloom.text.frequencies import general_frequencies
from termloom.text.languages import find_language

SEED_METRICS = ("log_likelihood", "mutual_information")
# A term on very few pages is often a name, and would lead the searches off the topic.
FEWEST_PAGES, PAGE_SHARE = 2, 0.03
EVERYDAY_WORDS = 1000


def draw_tuples(
    seeds: Sequence[str],
    size: int,
    count: int,
    used: Collection[frozenset[str]],
    chance: random.Random,
) -> list[tuple[str, ...]]:
    """Up to `count` distinct combinations, none of which has been `used`."""
    seeds, size = sorted(seeds), min(size, len(seeds))
    if comb(len(seeds), size) <= 2 * (count + len(used)):
        fresh = [group for group in combinations(seeds, size) if frozenset(group) not in used]
        return chance.sample(fresh, min(count, len(fresh)))
    drawn: dict[tuple[str, ...], None] = {}
    while len(drawn) < count:
        group = tuple(sorted(chance.sample(seeds, size)))
        if frozenset(group) not in used:
            drawn[group] = None
    return list(drawn)


def everyday_words(language: str, count: int, chance: random.Random) -> list[str]:
    """Common words on no subject, from which a reference corpus grows."""
    rules = find_language(language)
    words = general_frequencies(language)["word"].head(5 * EVERYDAY_WORDS)
    plain = words.str.contains(r"^\p{L}{4,}$" if rules.spaced else r"^\p{Han}{2,}$")
    common = words.filter(plain & ~words.is_in(list(rules.stop_words))).head(EVERYDAY_WORDS)
    if common.is_empty():
        raise UsageError(f"there are no general frequencies for {language!r}; give seeds")
    return chance.sample(common.to_list(), min(count, len(common)))


def top_terms(evidence: Evidence, count: int, struck: Sequence[str]) -> list[dict[str, Any]]:
    """Each metric's top terms, with `term`, `key`, `frequency`, `documents` and their ranks."""
    pages = evidence.document_count
    spread = min(pages, max(FEWEST_PAGES, PAGE_SHARE * pages))
    unwanted = term_keys(pl.Series(struck, dtype=pl.String), evidence.language).to_list()
    terms: dict[str, dict[str, Any]] = {}
    for name in SEED_METRICS:
        metric = METRICS[name]
        scored = evidence.visible(metric.score(evidence), metric.min_frequency).filter(
            nw.col("score") > 0,
            nw.col("documents") >= spread,
            nw.col("term").str.len_chars() <= LONGEST_SEED,
            ~nw.col("key").is_in(unwanted),
            # Leave out names, and terms that occur only inside longer ones.
            nw.col("alone") > 0,
            2 * nw.col("named") <= nw.col("cased"),
        )
        # All terms that the reference lacks tie on mutual information, so frequency decides.
        best = ranking.best(scored, None).sort(
            "order", "frequency", "term", descending=[False, True, False]
        )
        rows = best.head(count).select("term", "key", "frequency", "documents")
        for rank, row in enumerate(evidence.engine.collect(rows).iter_rows(named=True), 1):
            terms.setdefault(row["key"], row)[name] = rank
    return list(terms.values())
