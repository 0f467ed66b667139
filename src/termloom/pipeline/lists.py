"""The optional stages of a refresh: keywords and collocations, a collection for each metric."""

from typing import Any

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.collocations import PAIR_METRICS, ranking
from termloom.methods.collocations.counts import count_text
from termloom.methods.keywords import KEYWORD_METRICS, scopes
from termloom.methods.keywords.job import Job
from termloom.methods.keywords.options import KeywordOptions
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.pipeline.checks.scores import Ranking
from termloom.pipeline.preprocess import stored_evidence
from termloom.pipeline.reference import load_reference
from termloom.pipeline.run import Run
from termloom.sources import with_distinct_ids
from termloom.store.lists import KEYWORD_LAYOUT, pair_layout
from termloom.store.results import Layout, write_rows

Note = dict[str, Any]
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


def store_keywords(run: Run, engine: Engine, metric: str) -> Note:
    def evidence() -> Evidence:
        stored = stored_evidence(run, engine)
        load_reference(stored)
        return stored

    # A corpus's limits of length and frequency are meant for its terms.
    shared = run.corpus.model_dump(include={"language", "stopwords", "exclude"})
    options = KeywordOptions.parse({**shared, "metric": metric})
    documents = with_distinct_ids(engine.read(run.table("documents")))
    rows = scopes.document_keywords(
        Job(engine, options, documents, evidence, extends_stop_words=True)
    )
    listed = engine.map_groups([rows], "doc", _by_document, _BY_DOCUMENT)
    numbered = listed.with_row_index("rank", order_by=_NAMES).drop("place")
    numbered = numbered.with_columns(rank=nw.col("rank").cast(nw.Int64) + 1)
    return _store(run, engine, KEYWORD_METRICS[metric].collection, numbered, KEYWORD_LAYOUT)


def store_collocations(run: Run, engine: Engine) -> Note:
    """Count once, then rank by each of the corpus's metrics."""
    counts = count_text(engine.read(run.table("documents")), run.corpus, engine, contexts=True)
    minimum = ranking.min_frequency(counts, run.corpus)
    pairs = ranking.shown(counts, run.corpus, minimum, engine)
    pairs = engine.keep(ranking.with_boilerplate(pairs, counts, run.corpus, engine))
    note: Note = {"min_frequency": minimum}
    for name in run.corpus.collocations:
        metric = PAIR_METRICS[name]
        leading = ranking.min_frequency(counts, run.corpus, metric.favours_rare)
        rows = ranking.rank(pairs, metric, extra=["boilerplate"] * metric.favours_rare)
        layout = pair_layout(leading)
        facts = {"leading_frequency": leading, "language": run.corpus.language_code}
        note |= _store(run, engine, metric.collection, rows, layout, **facts)
    return note


def to_check(run: Run, engine: Engine, name: str, stored: int, shown: int) -> Ranking:
    """One of `run.corpus.lists`, in the shape of ranked terms. It owes the candidates nothing."""
    frame = engine.read(run.table(name))
    if "doc" in frame.collect_schema().names():
        frame = frame.with_columns(term=nw.col("document"), key=nw.col("doc").cast(nw.String))
    else:
        pair = nw.concat_str("left", "right", separator="\t")
        frame = frame.with_columns(term=pair, key=pair)
    hidden = shown - run.note(name)["rows"]
    return Ranking(name, frame.with_columns(normalized=nw.col("score")), stored, [], [], hidden)


def _by_document(rows: pl.DataFrame) -> pl.DataFrame:
    documents = rows.sort("rank").group_by(*_NAMES, "url")
    return documents.agg(pl.col("score").sum(), keywords="keyword", scores="score")


def _store(
    run: Run, engine: Engine, name: str, rows: nw.LazyFrame, layout: Layout, **facts: object
) -> Note:
    engine.write(rows, run.table(name))
    table = engine.read(run.table(name))
    written = write_rows(engine, table, run.mongo_uri, run.corpus.name, run.id, name, layout)
    run.lake.write_note(run.id, name, {"rows": written, **facts})
    return {"rows": written}
