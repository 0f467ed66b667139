"""Storing a run's keywords and collocations, in a table and a collection for each metric."""

from dataclasses import dataclass
from functools import partial

import narwhals as nw
import polars as pl

from termloom.methods.collocations import COLLOCATION_METRICS, ranking
from termloom.methods.collocations.look_up import word_forms
from termloom.methods.keywords import KEYWORD_METRICS
from termloom.methods.keywords.options import KeywordOptions
from termloom.pipeline.collocations import find_pairs
from termloom.pipeline.keywords import rank_keywords
from termloom.pipeline.run import Run
from termloom.pipeline.workspace import StageResult
from termloom.store.lists import KEYWORD_LAYOUT, WORD_FORMS, pair_layout
from termloom.store.results import UNINDEXED, Layout
from termloom.text.languages import find_language

# These stages take about twice the time and memory of a metric of terms.
_WEIGHT = 2
_NAMES = ["place", "document", "category", "doc"]
_BY_DOCUMENT = pl.Schema(
    [
        *((name, pl.String) for name in ("place", "document", "category", "url")),
        ("doc", pl.Int64),
        ("keywords", pl.List(pl.String)),
        ("scores", pl.List(pl.Float64)),
        ("score", pl.Float64),  # their sum, for the checks
    ]
)


@dataclass(frozen=True)
class StoredList(StageResult):
    NAME = "{}"  # the name of its collection

    rows: int
    # For collocations, the minimum frequency of the corpus's top list. Rarer pairs are stored too,
    # and can be looked up by word.
    leading_frequency: int = 1


def store_keywords(run: Run, metric: str) -> StoredList:
    work = partial(_store_keywords, metric=metric)
    return run.perform(work, f"keywords-{metric}", weight=_WEIGHT)


def store_collocations(run: Run) -> StoredList:
    return run.perform(_store_collocations, "collocations", weight=_WEIGHT)


def _store_keywords(run: Run, metric: str) -> StoredList:
    # A corpus's limits of length and frequency are meant for its terms, and so is its stop list.
    options = KeywordOptions.parse({"language": run.corpus.language, "metric": metric})
    rows = rank_keywords(run, options, extends_stop_words=True)
    listed = run.engine.map_groups([rows], "doc", _by_document, _BY_DOCUMENT)
    numbered = listed.with_row_index("rank", order_by=_NAMES).drop("place")
    numbered = numbered.with_columns(rank=nw.col("rank").cast(nw.Int64) + 1)
    name = KEYWORD_METRICS[metric].collection
    return run.record(StoredList(_store(run, name, numbered, KEYWORD_LAYOUT)), name)


def _store_collocations(run: Run) -> StoredList:
    """Count once, then rank by each of the corpus's metrics. Returns the last one's result."""
    pairs = find_pairs(run, run.corpus, flag_boilerplate=True, hide_rare=False)
    kept, language = run.engine.keep(pairs.rows), find_language(run.corpus.language_code)
    run.serve(WORD_FORMS, word_forms(kept, language, run.engine), UNINDEXED)
    for metric in (COLLOCATION_METRICS[name] for name in run.corpus.collocations):
        leading = ranking.min_frequency(pairs.counts, run.corpus, metric.favours_rare)
        rows = ranking.rank(kept, metric, extra=["boilerplate"] if metric.favours_rare else [])
        written = _store(run, metric.collection, rows, pair_layout(leading))
        stored = run.record(StoredList(written, leading), metric.collection)
    return stored


def _by_document(rows: pl.DataFrame) -> pl.DataFrame:
    documents = rows.sort("rank").group_by(*_NAMES, "url")
    return documents.agg(pl.col("score").sum(), keywords="keyword", scores="score")


def _store(run: Run, name: str, rows: nw.LazyFrame, layout: Layout) -> int:
    run.save(name, rows)
    return run.serve(name, run.load(name), layout)
