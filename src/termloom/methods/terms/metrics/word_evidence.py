"""What a corpus says of each word, and so of the terms that hold it."""

from functools import partial
from math import log10

import narwhals as nw
import numpy as np
import polars as pl
from numpy.typing import NDArray

from termloom.engines.translation import translated_once
from termloom.methods.terms.candidates.acronyms import concept_of
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.shared import from_fixed, key_words, to_fixed
from termloom.text.columns import with_values
from termloom.text.frequencies import zipf
from termloom.text.languages import Language
from termloom.text.lexicon import folded
from termloom.text.string_index import index_of
from termloom.text.vectors import likeness, subject_of

# Rarer words all count as this rare: a typo is no better than a technical word.
RAREST_ZIPF = 3.0
# A stop word this common is grammar ("of"); a rarer one is the heart of its term ("vitro").
GRAMMAR_ZIPF = 5.0
# The subject is drawn from this many of the commonest words.
SUBJECT_WORDS = 300
# A word that has no vector is probably technical, so it counts as fairly close to the subject.
UNKNOWN_LIKENESS = 0.25

# A term gets the mean of each of these over its words.
_MEANS = (
    "keyness",  # log10 of the word's rate here over its rate in general language
    "familiarity",  # log10 of that general rate over a rare word's
    "likeness",  # to the corpus's subject
    "log_uses",
    "name_share",  # how often the word is written and tagged as a name
    "alone_share",  # how often it stands outside any phrase
)
_WORDS = pl.Schema({"word": pl.String, **dict.fromkeys(_MEANS, pl.Float64)})


def with_word_evidence(evidence: Evidence) -> nw.LazyFrame:
    """Add `_MEANS` to each candidate, with its `least_keyness` and its counts of words by kind."""
    engine, language, size = evidence.engine, evidence.language, evidence.word_count
    counts = engine.keep(_with_reference(_word_counts(evidence.candidates), evidence))
    commonest = counts.sort("uses", "word", descending=[True, False]).head(SUBJECT_WORDS)
    leading = _with_keyness(engine.collect(commonest), language, size)
    weights = leading["uses"].to_numpy() * leading["keyness"].to_numpy().clip(0) ** 2
    subject = subject_of(leading["word"], weights, language.code)
    words = engine.map_batches(counts, partial(_describe, language, size, subject), _WORDS)

    totals = _totals(key_words(evidence.wanted).join(_as_fixed(words), on="word"))
    return _with_means(evidence.wanted.join(totals, on="concept", how="left"), language)


@translated_once
def _as_fixed(words: nw.LazyFrame) -> nw.LazyFrame:
    return words.with_columns(to_fixed(nw.col(*_MEANS)))


@translated_once
def _totals(words: nw.LazyFrame) -> nw.LazyFrame:
    return words.group_by("concept").agg(
        nw.col(*_MEANS).sum(), least_keyness=nw.col("keyness").min(), content_words=nw.len()
    )


@translated_once
def _with_means(totals: nw.LazyFrame, language: Language) -> nw.LazyFrame:
    return totals.with_columns(
        (from_fixed(nw.col(*_MEANS)) / nw.col("content_words")).fill_null(0.0),
        from_fixed(nw.col("least_keyness")).fill_null(0.0),
        nw.col("content_words").cast(nw.Int64).fill_null(0),
        compounding_words=_compounding_words(language),
    )


def _word_counts(candidates: nw.LazyFrame) -> nw.LazyFrame:
    """Each word's `uses` and, from its own row among the candidates, its spelling and shares."""
    # Under the default filters a word's commonest candidate is the word itself.
    uses = key_words(candidates, "frequency").group_by("word").agg(uses=nw.col("frequency").max())
    return _with_defaults(uses.join(_single_words(candidates), on="word", how="left"))


@translated_once
def _single_words(candidates: nw.LazyFrame) -> nw.LazyFrame:
    # The divisors are raised, so that a single use proves little.
    capitalised = nw.col("named") / (nw.col("cased") + 0.5)
    return candidates.filter(nw.col("words") == 1).select(
        word="key",
        spelling="term",
        name_share=(capitalised + nw.col("proper") / (nw.col("spelt_out") + 0.5)) / 2,
        alone_share=nw.col("alone") / (nw.col("spelt_out") + 1),
    )


@translated_once
def _with_defaults(words: nw.LazyFrame) -> nw.LazyFrame:
    return words.with_columns(
        nw.col("name_share", "alone_share").fill_null(0.0),
        spelling=nw.coalesce("spelling", "word"),
    )


def _compounding_words(language: Language) -> nw.Expr:
    key = nw.col("key")
    held = (key.str.contains(f" {word} ", literal=True) for word in language.compounding_words)
    return sum((flag.cast(nw.Int64) for flag in held), nw.lit(0))


def _with_reference(counts: nw.LazyFrame, evidence: Evidence) -> nw.LazyFrame:
    """Add each word's Zipf frequency in the user's `reference`."""
    reference = evidence.reference
    if reference is None:
        return counts.with_columns(reference=nw.lit(0.0))
    return (
        counts.with_columns(concept=concept_of(nw.col("word")))
        .join(reference.counts, on="concept", how="left")
        .with_columns((nw.col("reference") / reference.words * 1e9).log(10).fill_null(0.0))
    )


def _with_keyness(counts: pl.DataFrame, language: Language, size: int) -> pl.DataFrame:
    words = counts.select(pl.col("word").str.to_lowercase().str.strip_suffix("'")).to_series()
    # A key can be far rarer than the word as people write it: "Unterlage" and "Unterlagen".
    both = zipf(pl.concat([words, folded(counts["spelling"])]), language.code, RAREST_ZIPF)
    general, as_written = both.to_numpy().reshape(2, -1)
    is_stop_word = index_of(language.stop_words).holds(counts["word"])
    grammar = is_stop_word & (general > GRAMMAR_ZIPF)
    # A word that is common in the user's reference or in general language is not special.
    usual = np.fmax.reduce([general, as_written, counts["reference"].to_numpy()]).clip(RAREST_ZIPF)
    here = counts.select((pl.col("uses") / max(size, 1) * 1e9).log10()).to_series().to_numpy()
    described = with_values(counts, keyness=here - usual, familiarity=usual - RAREST_ZIPF)
    return described.filter(pl.Series(~grammar))


def _describe(
    language: Language, size: int, subject: NDArray, counts: pl.DataFrame
) -> pl.DataFrame:
    words = _with_keyness(counts, language, size)
    return words.with_columns(
        # Counted from a rare word that is used twice, so that 0 means the same in any corpus.
        keyness=pl.col("keyness") - (log10(2 / max(size, 1) * 1e9) - RAREST_ZIPF),
        log_uses=pl.col("uses").log(),
        likeness=likeness(words["word"], subject, language.code).fill_null(UNKNOWN_LIKENESS),
    )
