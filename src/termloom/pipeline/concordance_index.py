"""Storing the passages, and the indexes in which the pages find a term's uses and examples.

store/passages.py describes the collections.
"""

from dataclasses import replace
from functools import partial

import narwhals as nw
import polars as pl

from termloom.methods.concordance.word_index import WORD_PASSAGES, words_in
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.contexts import RATED_BY, RATED_USES, passage_texts, with_example_order
from termloom.pipeline.preprocess import Preprocessed
from termloom.pipeline.run import Run
from termloom.pipeline.spans import PASSAGE, READING_ORDER, with_reading_order
from termloom.store import passages as stored
from termloom.store.results import UNINDEXED

# Short forms are about a tenth of the uses, so their index needs fewer buckets.
_SHORT_FORM_SHARE = 0.1


def store_segment(run: Run, evidence: Evidence) -> int:
    """Store the passages of this run's segment, and return how many. Earlier runs have the rest."""
    engine, counted = run.engine, run.result(Preprocessed)
    occurrences = run.load("occurrences")
    own = evidence.documents.join(occurrences.select("passage"), on="passage", how="semi")
    own = engine.keep(own.select("passage", "text", *PASSAGE).unique("passage"))
    texts = run.serve(stored.PASSAGES, own.select("text", key=nw.col("passage")), UNINDEXED)
    words = counted.words * texts // max(counted.cached_passages, 1)

    uses = replace(evidence.uses, documents=own, occurrences=occurrences).plain(*RATED_BY)
    _serve_postings(
        run, stored.USES, engine.map_batches(uses, with_example_order, RATED_USES), words
    )
    find_words = partial(words_in, evidence.language)
    found = engine.map_batches(
        own.select("passage", "text"), find_words, WORD_PASSAGES, text="text"
    )
    _serve_postings(run, stored.WORDS, found, words)
    return texts


def store_places(run: Run, evidence: Evidence) -> None:
    """Store what depends on the whole corpus: the reading order, and the uses of short forms."""
    held = evidence.documents.select("passage", *PASSAGE, "id", "source", "line", "pages")
    sources = passage_texts(evidence.documents).select("passage", cited="source")
    cited = held.join(sources, on="passage")
    numbered = with_reading_order(cited).with_row_index("place", order_by=READING_ORDER.names())
    places = run.engine.keep(numbered.with_columns(nw.col("place").cast(nw.Int32)))
    described = places.select("passage", *PASSAGE, "id", "source", "pages", "cited", key="place")
    run.serve(stored.PLACES, described, UNINDEXED)
    listed = places.select("passage", "place", name=nw.lit(stored.ALL_PLACES))
    _serve_postings(run, stored.PLACE_LIST, listed, words=0)

    # Within a document, places are in the same order as part numbers. So the place can be passed as
    # `part`, and each use then comes back with its passage's place.
    placed = replace(evidence.uses, documents=places.select("passage", "doc", part="place"))
    rated = run.engine.map_batches(
        placed.short_forms(*RATED_BY, "part"),
        lambda uses: with_example_order(uses).rename({"part": "place"}),
        pl.Schema(RATED_USES | {"place": pl.Int32()}),
    )
    _serve_postings(run, stored.SHORT_FORMS, rated, int(evidence.word_count * _SHORT_FORM_SHARE))


def _serve_postings(run: Run, name: str, rows: nw.LazyFrame, words: int) -> None:
    run.serve(name, stored.POSTINGS[name].build(rows, words, run.engine), UNINDEXED)
