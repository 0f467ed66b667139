"""Storing what the Concordance page reads. store/concordance.py describes the collections."""

from dataclasses import replace
from functools import partial

import narwhals as nw

from termloom.methods.concordance import postings
from termloom.methods.concordance.word_index import WORD_PLACES, words_in
from termloom.pipeline.preprocess import load_evidence
from termloom.pipeline.run import Run
from termloom.pipeline.spans import PASSAGE, READING_ORDER, with_reading_order
from termloom.store.concordance import TEXTS, USES, WORDS
from termloom.store.results import Layout


def store_concordance(run: Run) -> None:
    engine, evidence, unindexed = run.engine, load_evidence(run), Layout([])
    named = with_reading_order(evidence.documents).select(*READING_ORDER, "passage")
    numbered = named.with_row_index("place", order_by=READING_ORDER.names())
    places = engine.keep(numbered.with_columns(nw.col("place").cast(nw.Int32)))
    texts = evidence.documents.select(*PASSAGE, "text", "pages").join(places, on=PASSAGE.names())

    # Within a document, places are in the same order as part numbers. So the place can be passed as
    # `part`, and each use then comes back with its passage's place.
    placed = replace(evidence.uses, documents=places.select("passage", "doc", part="place"))
    uses = placed.parts("concept", "part", "start", "end")
    run.serve(USES, postings.build(uses, "concept", ["part", "start", "end"], engine), unindexed)
    find_words = partial(words_in, evidence.language)
    words = engine.map_batches(texts.select("place", "text"), find_words, WORD_PLACES, text="text")
    run.serve(WORDS, postings.build([words], "letters", ["place"], engine), unindexed)
    run.serve(
        TEXTS, texts.select(*PASSAGE, "id", "source", "pages", "text", key="place"), unindexed
    )
