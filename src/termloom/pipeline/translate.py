"""The stage that finds each term's translations. It saves `units` and `translations`."""

from dataclasses import dataclass

import narwhals as nw
import polars as pl

from termloom.config.options import Options
from termloom.engines import count_rows
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.translations.choosing import choose_translations
from termloom.methods.terms.translations.links import link_uses
from termloom.methods.terms.translations.tables import TRANSLATED
from termloom.methods.word_lists import WordLists
from termloom.pipeline.preprocess import Preprocessed, load_evidence
from termloom.pipeline.units import align_units
from termloom.pipeline.workspace import StageResult, Workspace

# The longest candidate of the target, since a translation often needs more words than its term.
TARGET_WORDS = 7


@dataclass(frozen=True)
class Translated(StageResult):
    NAME = "translations"

    units: int
    terms: int  # that have a translation
    inconsistent: int
    notes: list[str]  # what the user should know, such as documents that could not be paired


def translate(workspace: Workspace) -> Translated:
    """Run this after `preprocess`, if the options name a `target`.

    The table `translations` has the columns of `TRANSLATIONS`, and each term's `key`.
    """
    options, engine = workspace.options, workspace.engine
    aligned = align_units(workspace)

    evidence = load_evidence(workspace, workspace.result(Preprocessed).min_frequency)
    shown = evidence.visible(evidence.candidates).select("concept", "key")
    # The user's tagger, filters and word lists are for the source language.
    target = Matcher.from_options(
        Options(language=options.target, max_words=TARGET_WORDS), WordLists()
    )
    chosen = choose_translations(
        link_uses(workspace.load("units"), evidence, target), target.language, engine
    )
    workspace.save("translations", chosen.join(shown, on="concept"))

    found = workspace.load("translations")
    inconsistent = count_rows(found.filter(nw.col("inconsistent")), engine)
    return workspace.record(
        Translated(aligned.units, count_rows(found, engine), inconsistent, aligned.notes)
    )


def with_translations(rows: nw.LazyFrame, workspace: Workspace) -> nw.LazyFrame:
    """Ranked rows with the columns of `TRANSLATED`, in any order."""
    found = workspace.load("translations").select("key", *TRANSLATED)
    joined = rows.join(found, on="key", how="left")
    schema = workspace.engine.collect(rows.head(0)).schema
    return workspace.engine.map_batches(joined, _filled, pl.Schema(schema | TRANSLATED))


def _filled(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        pl.col("translations").fill_null([]), pl.col("inconsistent").fill_null(False)
    )
