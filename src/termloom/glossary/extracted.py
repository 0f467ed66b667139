"""The rows of one extraction as a glossary, with no store."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from termloom.glossary import Article
from termloom.glossary.drafts import draft_entries
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.contexts import cut_examples, describe, passage_texts

_BATCH_ROWS = 30_000


def extracted_articles(evidence: Evidence, rows: pl.DataFrame, examples: int) -> Iterator[Article]:
    engine = evidence.engine
    wanted = evidence.candidates.join(engine.frame(rows.select("key")), on="key", how="semi")
    found = describe(evidence, wanted, examples).select("key", "part_of_speech", "places")
    rows = rows.join(engine.collect(found), on="key", maintain_order="left")
    used = rows.select(passage=pl.col("places").explode().gather_every(3).unique())
    texts = passage_texts(evidence.documents).join(engine.frame(used), on="passage", how="semi")
    passages = {at: (text, source) for at, text, source in engine.collect(texts).iter_rows()}
    for batch in rows.iter_slices(_BATCH_ROWS):
        terms = batch.to_dicts()
        entries = draft_entries(terms, evidence.language.code)
        sentences = cut_examples([term["places"] for term in terms], passages, evidence.language)
        for term, entry, cut in zip(terms, entries, sentences, strict=True):
            entry = replace(entry, part_of_speech=term["part_of_speech"])
            yield Article(entry, "undecided", term["rank"], term["frequency"], cut)
