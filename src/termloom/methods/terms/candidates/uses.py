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
        documents, words = self.engine.collect(sizes).row(0)
        return documents or 0, words or 0

    def counts(self, language: Language | None = None, min_frequency: int = 1) -> nw.LazyFrame:
        """A row for each concept: see `counting.COUNTS`.

        Headwords need the language. For a concept that is too rare to be shown, the headword is
        just its `term`.
        """
        forms = [self._plain(FORMS, as_forms), self._short_forms(FORMS, as_forms)]
        return count_forms(forms, self.engine, language, min_frequency)

    def select(self, *columns: str) -> nw.LazyFrame:
        """A row for each occurrence, with these columns of `_USES`."""
        return nw.concat(self.parts(*columns))

    def parts(self, *columns: str) -> list[nw.LazyFrame]:
        """The rows of `select` in several frames. Spark can map these without converting a row."""
        return [self.plain(*columns), self.short_forms(*columns)]

    def plain(self, *columns: str) -> nw.LazyFrame:
        """The uses whose concept follows from their passage alone."""
        return self._plain(_schema(*columns), lambda uses: uses)

    def short_forms(self, *columns: str) -> nw.LazyFrame:
        """The uses whose concept depends on how their document, or the corpus, defines them."""
        return self._short_forms(_schema(*columns), lambda uses: uses)

    def _plain(self, schema: pl.Schema, merge: BatchFunction) -> nw.LazyFrame:
        needed = _schema("key", "traits", *(name for name in schema if name not in _RESOLVED))
        rows = self._placed.filter(~nw.col("short_form")).select(*needed)
        return self.engine.map_batches(rows, lambda b: with_own_concept(merge(unpack(b))), schema)

    def _short_forms(self, schema: pl.Schema, merge: BatchFunction) -> nw.LazyFrame:
        needed = _schema(*DECIDING, *(name for name in schema if name not in _RESOLVED))
        rows = self._placed.filter(nw.col("short_form")).select(*needed)
        rows = self.engine.map_batches(rows, unpack, needed)
        return self.engine.map_groups([rows], "short", lambda b: merge(resolve(b)), schema)

    @property
    def _placed(self) -> nw.LazyFrame:
        return self.occurrences.join(self.documents.select("passage", "doc", "part"), on="passage")


def _schema(*columns: str) -> pl.Schema:
    return pl.Schema({name: _USES[name] for name in columns})
