"""What a corpus is compared with: another corpus, a frequency list or general language."""

from dataclasses import dataclass

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.terms.candidates.acronyms import concept_of
from termloom.text.caching import thread_safe_cache
from termloom.text.frequencies import general_frequencies
from termloom.text.keys import word_keys
from termloom.text.languages import Language

GENERAL_WORDS = 1e9


@dataclass(frozen=True)
class Reference:
    counts: nw.LazyFrame  # each `concept` with its count, `reference`
    words: float
    knows_phrases: bool  # if so, a phrase that it lacks was not seen there


def listed_reference(keys: pl.Series, counts: pl.Series, words: float, engine: Engine) -> Reference:
    return Reference(engine.frame(_by_concept(keys, counts)), words, knows_phrases=False)


def general_reference(language: Language, engine: Engine) -> Reference:
    return Reference(engine.frame(_general(language)), GENERAL_WORDS, knows_phrases=False)


@thread_safe_cache
def _general(language: Language) -> pl.DataFrame:
    general = general_frequencies(language.code)
    return _by_concept(word_keys(general["word"], language), (10 ** general["zipf"]).round())


def _by_concept(keys: pl.Series, counts: pl.Series) -> pl.DataFrame:
    listed = nw.from_native(pl.DataFrame({"key": keys, "reference": counts.cast(pl.Float64)}))
    return (
        listed.filter(nw.col("reference") > 0)
        .with_columns(concept=concept_of(nw.col("key")))
        .group_by("concept")
        .agg(nw.col("reference").sum())
        .to_native()
    )
