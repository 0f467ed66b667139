"""What the glossary needs to know about ranked terms, wherever they are kept."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, Self

import polars as pl

from termloom.methods.terms.contexts import Context
from termloom.methods.terms.definitions import FoundDefinition
from termloom.text.keys import concept

# A term as `extract` gives it.
Row = Mapping[str, Any]
_PAGE_ROWS = 30_000


@dataclass(frozen=True)
class FoundTranslation:
    """A translation that the aligned text gives. Only a person can make it part of an entry."""

    headword: str
    language: str
    spellings: tuple[str, ...] = ()
    acronyms: tuple[str, ...] = ()
    frequency: int = 0
    score: float = 0.0

    @classmethod
    def of(cls, found: Row, language: str) -> Self:
        """From one item of a row's `translations`."""
        spellings, acronyms = tuple(found["variants"]), tuple(found["acronyms"])
        headword = found["headword"] or found["term"]
        return cls(headword, language, spellings, acronyms, found["frequency"], found["score"])


@dataclass(frozen=True)
class Description:
    """How the corpus uses a term."""

    part_of_speech: str = "noun"
    contexts: list[Context] = field(default_factory=list)
    translations: Sequence[FoundTranslation] = ()  # best first
    definitions: Sequence[FoundDefinition] = ()  # best first


class RankedTerms(Protocol):
    @property
    def language(self) -> str: ...

    @property
    def target(self) -> str | None:
        """The language of the translations that it finds, if it finds any."""

    def by_concept(self, concepts: Collection[str]) -> Mapping[str, Row]:
        """The rows of those concepts that are listed. They need not have a rank."""

    def concepts(self) -> Iterable[str]: ...

    def with_acronyms(self, acronyms: Collection[str]) -> Iterable[Row]: ...

    def ranks(self, keys: Collection[str]) -> Mapping[str, int]: ...

    def pages(self) -> Iterator[Sequence[Row]]:
        """All the rows, in rank order."""

    def describe(self, keys: Sequence[str], contexts: int) -> list[Description]: ...


@dataclass(frozen=True)
class TermTable:
    """Ranked terms in memory."""

    rows: pl.DataFrame
    language: str
    target: str | None = field(default=None, kw_only=True)

    def by_concept(self, concepts: Collection[str]) -> Mapping[str, Row]:
        places = self._places
        return {
            name: self.rows.row(places[name], named=True) for name in concepts if name in places
        }

    def concepts(self) -> Iterable[str]:
        return self._places

    def with_acronyms(self, acronyms: Collection[str]) -> Iterable[Row]:
        wanted = pl.element().is_in(list(acronyms))
        return self.rows.filter(pl.col("acronyms").list.eval(wanted).list.any()).to_dicts()

    def ranks(self, keys: Collection[str]) -> Mapping[str, int]:
        rows = self.by_concept([concept(key) for key in keys])
        return {row["key"]: row["rank"] for row in rows.values()}

    def pages(self) -> Iterator[Sequence[Row]]:
        return (page.to_dicts() for page in self.rows.iter_slices(_PAGE_ROWS))

    def describe(self, keys: Sequence[str], contexts: int) -> list[Description]:
        return [Description(translations=found) for found in self._translations(keys)]

    def _translations(self, keys: Sequence[str]) -> list[list[FoundTranslation]]:
        if not self.target:
            return [[] for _ in keys]
        return [
            [FoundTranslation.of(each, self.target) for each in own or ()]
            for own in self._column("translations", keys)
        ]

    def _column(self, name: str, keys: Sequence[str]) -> list[Any]:
        """Each key's value. It is None for an unlisted key, and where there is no such column."""
        if name not in self.rows:
            return [None] * len(keys)
        wanted = pl.DataFrame({"key": keys}, {"key": pl.String})
        found = wanted.join(self.rows.select("key", name), "key", "left", maintain_order="left")
        return found[name].to_list()

    @cached_property
    def _places(self) -> dict[str, int]:
        return {concept(key): place for place, key in enumerate(self.rows["key"])}
