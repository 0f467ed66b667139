"""What a user means by the words that they look up: a counted term, or else just those words."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from termloom.text.keys import concept
from termloom.text.languages import Language
from termloom.text.phrase_search import PhraseFinder, Words


@dataclass(frozen=True)
class Query:
    text: str
    language: Language

    @cached_property
    def finder(self) -> PhraseFinder:
        return PhraseFinder.of([self.text], self.language, verbs=[0])

    @cached_property
    def concepts(self) -> list[str]:
        """The concepts that the text may name. The first takes its capitals as they are."""
        readings = PhraseFinder.of([self.text, self.text.lower()], self.language).readings
        return list(dict.fromkeys(map(concept, [*readings["key"], self.text])))

    def choose(self, counted: Collection[str], abbreviated: Collection[str]) -> str | None:
        """The concept to show, or None to look for the words.

        `counted` are those of `concepts` that have uses, and `abbreviated` the concepts that
        have the text as their acronym.
        """
        if self.concepts[0] not in counted and abbreviated:
            return next(iter(abbreviated)) if len(abbreviated) == 1 else None
        return next((name for name in self.concepts if name in counted), None)

    def matches(self, texts: pl.Series) -> pl.DataFrame:
        """The `row`, `start` and `end` of each place where the words stand."""
        return self.finder.find(Words.of(texts, self.language)).select("row", "start", "end")
