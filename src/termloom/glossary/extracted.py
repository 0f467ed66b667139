"""The rows of one extraction as a glossary, with no store."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from termloom.glossary.ranked import Description, TermTable
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.contexts import Pages, Passages, cut_examples, describe, passage_texts
from termloom.methods.terms.definitions import FoundDefinition
from termloom.text.languages import find_language


@dataclass(frozen=True)
class ExtractedTerms(TermTable):
    """Ranked terms with the passages from which their contexts are cut."""

    uses: pl.DataFrame  # each key's `part_of_speech` and `places`
    passages: Passages
    page_numbers: Pages

    @classmethod
    def of(cls, evidence: Evidence, rows: pl.DataFrame, contexts: int) -> Self:
        engine = evidence.engine
        wanted = evidence.candidates.join(engine.frame(rows.select("key")), on="key", how="semi")
        found = describe(evidence, wanted, contexts).select("key", "part_of_speech", "places")
        uses = engine.collect(found)
        used = uses.select(passage=pl.col("places").explode().drop_nulls().gather_every(3).unique())
        texts = passage_texts(evidence.documents, "pages")
        held = engine.collect(texts.join(engine.frame(used), on="passage", how="semi"))
        cited = held.select("passage", "text", "source").iter_rows()
        passages = {at: (text, source) for at, text, source in cited}
        pages = dict(held.select("passage", "pages").drop_nulls().iter_rows())
        language, target = evidence.language.code, evidence.options.target
        return cls(rows, language, uses, passages, pages, target=target)

    def describe(self, keys: Sequence[str], contexts: int) -> list[Description]:
        wanted = pl.DataFrame({"key": keys}, {"key": pl.String})
        uses = wanted.join(self.uses, on="key", how="left", maintain_order="left")
        places = [(numbers or [])[: 3 * contexts] for numbers in uses["places"].to_list()]
        sentences = cut_examples(
            places, self.passages, find_language(self.language), self.page_numbers
        )
        definitions = (
            [FoundDefinition(**each) for each in own or ()]
            for own in self._column("definitions", keys)
        )
        parts_of_speech = uses["part_of_speech"].fill_null("noun")
        translations = self._translations(keys)
        return list(map(Description, parts_of_speech, sentences, translations, definitions))
