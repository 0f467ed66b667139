"""The rows of one extraction as a glossary, with no store."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from termloom.glossary.articles import Article, articles
from termloom.glossary.ranked import Description, TermTable
from termloom.glossary.snapshot import Glossary
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.contexts import Passages, cut_examples, describe, passage_texts
from termloom.methods.terms.definitions import FoundDefinition
from termloom.text.languages import find_language


@dataclass(frozen=True)
class ExtractedTerms(TermTable):
    """Ranked terms with the passages from which their contexts are cut."""

    uses: pl.DataFrame  # each key's `part_of_speech` and `places`
    passages: Passages

    @classmethod
    def of(cls, evidence: Evidence, rows: pl.DataFrame, contexts: int) -> Self:
        engine = evidence.engine
        wanted = evidence.candidates.join(engine.frame(rows.select("key")), on="key", how="semi")
        found = describe(evidence, wanted, contexts).select("key", "part_of_speech", "places")
        uses = engine.collect(found)
        used = uses.select(passage=pl.col("places").explode().drop_nulls().gather_every(3).unique())
        texts = passage_texts(evidence.documents).join(engine.frame(used), on="passage", how="semi")
        passages = {at: (text, source) for at, text, source in engine.collect(texts).iter_rows()}
        return cls(rows, evidence.language.code, uses, passages)

    def describe(self, keys: Sequence[str], contexts: int) -> list[Description]:
        wanted = pl.DataFrame({"key": keys}, {"key": pl.String})
        uses = wanted.join(self.uses, on="key", how="left", maintain_order="left")
        places = [(numbers or [])[: 3 * contexts] for numbers in uses["places"].to_list()]
        sentences = cut_examples(places, self.passages, find_language(self.language))
        descriptions = list(map(Description, uses["part_of_speech"].fill_null("noun"), sentences))
        if "definitions" not in self.rows:
            return descriptions
        found = wanted.join(self.rows, on="key", how="left", maintain_order="left")["definitions"]
        return [
            replace(described, definitions=[FoundDefinition(**each) for each in own or ()])
            for described, own in zip(descriptions, found.to_list(), strict=True)
        ]


def extracted_articles(evidence: Evidence, rows: pl.DataFrame, examples: int) -> Iterator[Article]:
    terms = ExtractedTerms.of(evidence, rows, examples)
    return articles(Glossary.of(terms), terms, contexts=examples)
