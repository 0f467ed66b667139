"""The task that finds a run's translations, and stores them with the units that they stand in."""

from dataclasses import dataclass

import narwhals as nw

from termloom.pipeline.run import Run
from termloom.pipeline.translate import translate
from termloom.pipeline.workspace import StageResult
from termloom.sources.identity import file_and_id
from termloom.store.translations import TRANSLATION_LAYOUT, UNIT_LAYOUT, UNITS
from termloom.store.views import TRANSLATIONS

# Aligning takes over ten times as long as a metric of terms.
_WEIGHT = 10


@dataclass(frozen=True)
class StoredTranslations(StageResult):
    NAME = "stored-translations"

    rows: int  # the terms that have a translation
    inconsistent: int
    units: int


def store_translations(run: Run) -> StoredTranslations:
    return run.perform(_store_translations, "translations", weight=_WEIGHT)


def _store_translations(run: Run) -> StoredTranslations:
    found = translate(run)
    terms = run.load("candidates").select("concept", "term", "frequency")
    rows = run.load("translations").join(terms, on="concept").drop("concept")
    # The commonest terms come first, so that a search which stops early has found those.
    rows = rows.with_columns(rarity=-nw.col("frequency"))
    rows = rows.with_row_index("rank", order_by=["rarity", "key"]).drop("rarity")
    rows = rows.with_columns(rank=nw.col("rank").cast(nw.Int64) + 1)

    sources = run.load("documents").select("doc", "part", source=file_and_id())
    units = run.load("units").join(sources, on=["doc", "part"])
    units = units.select(
        "doc", "part", "offset", "text", "translation", "source", key=nw.col("unit")
    )
    stored_terms = run.serve(TRANSLATIONS, rows, TRANSLATION_LAYOUT)
    stored_units = run.serve(UNITS, units, UNIT_LAYOUT)
    return run.record(StoredTranslations(stored_terms, found.inconsistent, stored_units))
