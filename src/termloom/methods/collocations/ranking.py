"""From the shared counts to one metric's rows."""

from collections.abc import Sequence
from functools import partial
from math import isqrt

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.collocations import CollocationMetric, boilerplate
from termloom.methods.collocations.contingency import with_cells
from termloom.methods.collocations.counts import Counts
from termloom.methods.collocations.options import Direction, PairOptions, script_regex, tag_pairs
from termloom.methods.collocations.tables import COLLOCATIONS
from termloom.methods.terms.candidates.evidence import default_min_frequency
from termloom.methods.terms.ranking import score_order
from termloom.methods.word_lists import WordLists
from termloom.text.phrases import folded

# A corpus with fewer words than this repeats too few pairs for boilerplate to be detected.
BOILERPLATE_WORDS = 10_000
_ORDER = ["order", "left", "right"]
_COUNTS = pl.Schema(
    {name: COLLOCATIONS[name] for name in ("left", "right", "frequency", "pattern")}
    | {"left_uses": pl.Int64, "right_uses": pl.Int64}
)


def min_frequency(counts: Counts, options: PairOptions, favours_rare: bool = False) -> int:
    if options.min_frequency or not counts.from_text:
        return options.min_frequency or 1
    usual = default_min_frequency(counts.words)
    # In a larger corpus, more names and typos occur a few times, so the minimum must be higher.
    return max(usual, isqrt(counts.words) // 50) if favours_rare else usual


def visible(
    counts: Counts, options: PairOptions, lists: WordLists, minimum: int, engine: Engine
) -> nw.LazyFrame:
    """The pairs that pass the filters. Those that do not still count in every score."""
    pairs = counts.pairs.filter(nw.col("frequency") >= minimum)
    if options.pattern:
        wanted = {tags for pattern in options.pattern for tags in tag_pairs(pattern)}
        pairs = pairs.filter(nw.col("pattern").is_in(sorted(wanted)))
    if lists.stopwords:
        stop_words = folded(pl.Series(lists.stopwords)).to_list()
        pairs = pairs.filter(~nw.col("left").is_in(stop_words), ~nw.col("right").is_in(stop_words))
    if options.script:
        # Filter in Polars on both engines, because Spark's Java regexes name scripts differently.
        pairs = engine.map_batches(pairs, partial(_in_script, options.script), _COUNTS)
    return pairs.with_columns(all_words=nw.lit(counts.words, nw.Int64))


def with_boilerplate(
    pairs: nw.LazyFrame, counts: Counts, options: PairOptions, engine: Engine
) -> nw.LazyFrame:
    """Add the flag `boilerplate`, to hide pairs that some metrics would wrongly rank first."""
    if counts.contexts is None or counts.words < BOILERPLATE_WORDS:
        return pairs.with_columns(boilerplate=nw.lit(False))
    minimum = min_frequency(counts, options, favours_rare=True)
    return boilerplate.marked(pairs, counts.contexts, minimum, engine, numbers=not options.pattern)


def around(pairs: nw.LazyFrame, forms: Sequence[str], direction: Direction) -> nw.LazyFrame:
    """A word's right collocations start with it, and its left ones end with it."""
    starts, ends = nw.col("left").is_in(forms), nw.col("right").is_in(forms)
    return pairs.filter({"right": starts, "left": ends, "both": starts | ends}[direction])


def rank(
    pairs: nw.LazyFrame,
    metric: CollocationMetric,
    top: int | None = None,
    extra: Sequence[str] = (),
) -> nw.LazyFrame:
    """The rows of `tables.COLLOCATIONS`, with any `extra` columns, in any order."""
    # Adding 0 turns −0.0 into 0.0.
    scored = with_cells(pairs).with_columns(score=metric.score() + 0.0)
    scored = scored.with_columns(order=score_order())
    if top is not None:
        scored = scored.sort(_ORDER).head(top)
    ranked = scored.with_row_index("rank", order_by=_ORDER)
    ranked = ranked.with_columns(rank=nw.col("rank").cast(nw.Int64) + 1)
    return ranked.select(*COLLOCATIONS, *extra)


def _in_script(script: str, pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.filter(
        pl.all_horizontal(pl.col("left", "right").str.contains(script_regex(script)))
    )
