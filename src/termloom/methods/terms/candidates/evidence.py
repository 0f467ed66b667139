"""All that metrics may know of a corpus."""

from dataclasses import dataclass, field
from functools import cached_property

import narwhals as nw
import polars as pl

from termloom.config.options import Options
from termloom.engines import BatchFunction, Engine
from termloom.methods.terms.candidates.acronyms import (
    DECIDING,
    resolve,
    with_own_concept,
    with_short,
)
from termloom.methods.terms.candidates.counting import FORMS, as_forms, count_forms
from termloom.methods.terms.candidates.nesting import with_nesting
from termloom.methods.terms.candidates.packing import unpack
from termloom.methods.terms.candidates.reference import Reference
from termloom.tables import DOCUMENTS, NEIGHBOURS, OCCURRENCES
from termloom.text.languages import Language, find_language

# From this many words on, terms that occur once are hidden by default.
LARGE_CORPUS = 500_000

_RESOLVED = pl.Schema({"short": pl.String, "concept": pl.String, "acronym": pl.Boolean})
_USES = {**DOCUMENTS, **OCCURRENCES, **NEIGHBOURS, **_RESOLVED}


@dataclass(frozen=True)
class Totals:
    documents: int
    words: int

    @property
    def default_min_frequency(self) -> int:
        return 1 if self.words < LARGE_CORPUS else 2


@dataclass
class Evidence:
    engine: Engine
    options: Options
    documents: nw.LazyFrame
    occurrences: nw.LazyFrame  # packed or not; may hold passages that are no longer in `documents`
    reference: Reference | None = None  # the user's own
    min_frequency: int = 1  # of the candidates that are `wanted`
    # What the user should know about a result.
    notes: list[str] = field(default_factory=list)

    @property
    def language(self) -> Language:
        return find_language(self.options.language_code)

    @cached_property
    def totals(self) -> Totals:
        sizes = self._placed.drop_nulls("words").select(
            documents=nw.col("doc").n_unique(), words=nw.col("words").cast(nw.Int64).sum()
        )
        return Totals(*(total or 0 for total in self.engine.collect(sizes).row(0)))

    @cached_property
    def candidates(self) -> nw.LazyFrame:
        """A row for each concept: see `counting.COUNTS` and `nesting.with_nesting`."""
        return self.engine.keep(with_nesting(self.counts(), self.engine))

    @property
    def wanted(self) -> nw.LazyFrame:
        """The candidates that need a score. The others still count in it."""
        return self.candidates.filter(nw.col("frequency") >= self.min_frequency)

    def counts(self) -> nw.LazyFrame:
        return count_forms(self._resolved(FORMS, as_forms), self.engine)

    def uses(self, *columns: str) -> nw.LazyFrame:
        """A row for each occurrence, with these columns of `_USES`."""
        return nw.concat(self._resolved(_schema(*columns), lambda uses: uses))

    def _resolved(self, schema: pl.Schema, merge: BatchFunction) -> list[nw.LazyFrame]:
        """The plain occurrences and the short forms, each with its concept."""
        engine, short_form = self.engine, nw.col("short_form")
        given = [name for name in schema if name not in _RESOLVED]
        plain = self._placed.filter(~short_form).select(*_schema("key", "traits", *given))
        deciding = _schema(*DECIDING, *given)
        shorts = engine.map_batches(
            self._placed.filter(short_form).select(*deciding),
            lambda rows: with_short(unpack(rows)),
            _schema(*deciding, "short"),
        )
        return [
            engine.map_batches(plain, lambda rows: with_own_concept(merge(unpack(rows))), schema),
            engine.map_groups([shorts], "short", lambda rows: merge(resolve(rows)), schema),
        ]

    @property
    def _placed(self) -> nw.LazyFrame:
        return self.occurrences.join(self.documents.select("passage", "doc", "part"), on="passage")


def _schema(*columns: str) -> pl.Schema:
    return pl.Schema({name: _USES[name] for name in columns})
