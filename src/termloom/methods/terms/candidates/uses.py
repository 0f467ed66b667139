"""A corpus's occurrences, each placed in its document and assigned to its concept."""

from dataclasses import dataclass

import narwhals as nw
import polars as pl

from termloom.engines import BatchFunction, Engine
from termloom.methods.terms.candidates.acronyms import DECIDING, resolve, with_own_concept
from termloom.methods.terms.candidates.counting import FORMS, as_forms, count_forms
from termloom.methods.terms.candidates.packing import unpack
from termloom.methods.terms.tables import NEIGHBOURS, OCCURRENCES
from termloom.sources.tables import DOCUMENTS
from termloom.text.languages import Language

_RESOLVED = pl.Schema({"concept": pl.String, "acronym": pl.Boolean})
_USES = {**DOCUMENTS, **OCCURRENCES, **NEIGHBOURS, **_RESOLVED}


@dataclass(frozen=True)
class Uses:
    engine: Engine
    documents: nw.LazyFrame
    occurrences: nw.LazyFrame  # packed or not; may hold passages that are no longer in `documents`

    def totals(self) -> tuple[int, int]:
        """The number of documents, and of their words."""
        sizes = self._placed.drop_nulls("words").select(
            documents=nw.col("doc").n_unique(), words=nw.col("words").cast(nw.Int64).sum()
        )
        return self.engine.collect(sizes).fill_null(0).row(0)

    def counts(self, language: Language | None = None, min_frequency: int = 1) -> nw.LazyFrame:
        """A row for each concept: see `counting.COUNTS`.

        Headwords need the language. For a concept that is too rare to be shown, the headword is
        just its `term`.
        """
        return count_forms(self._resolved(FORMS, as_forms), self.engine, language, min_frequency)

    def select(self, *columns: str) -> nw.LazyFrame:
        """A row for each occurrence, with these columns of `_USES`."""
        return nw.concat(self.parts(*columns))

    def parts(self, *columns: str) -> list[nw.LazyFrame]:
        """The rows of `select` in several frames. Spark can map these without converting a row."""
        return self._resolved(_schema(*columns), lambda uses: uses)

    def _resolved(self, schema: pl.Schema, merge: BatchFunction) -> list[nw.LazyFrame]:
        """The plain occurrences and the short forms, each with its concept."""
        engine, short_form = self.engine, nw.col("short_form")
        given = [name for name in schema if name not in _RESOLVED]
        plain = self._placed.filter(~short_form).select(*_schema("key", "traits", *given))
        shorts = self._placed.filter(short_form).select(*_schema(*DECIDING, *given))
        shorts = engine.map_batches(shorts, unpack, _schema(*DECIDING, *given))
        return [
            engine.map_batches(plain, lambda rows: with_own_concept(merge(unpack(rows))), schema),
            engine.map_groups([shorts], "short", lambda rows: merge(resolve(rows)), schema),
        ]

    @property
    def _placed(self) -> nw.LazyFrame:
        return self.occurrences.join(self.documents.select("passage", "doc", "part"), on="passage")


def _schema(*columns: str) -> pl.Schema:
    return pl.Schema({name: _USES[name] for name in columns})
