"""What a corpus says of each word, and so of the terms that hold it."""

from functools import partial
from math import log10

import narwhals as nw
import polars as pl
from numpy.typing import NDArray

from termloom.methods.terms.candidates.acronyms import concept_of
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.shared import from_fixed, key_words, to_fixed
from termloom.text.frequencies import zipf
from termloom.text.languages import Language
from termloom.text.vectors import likeness, subject_of

# Rarer words all count as this rare: a typo is no better than a technical word.
RAREST_ZIPF = 3.0
# A stop word this common is grammar ("of"); a rarer one is the heart of its term ("vitro").
GRAMMAR_ZIPF = 5.0
# The subject is drawn from this many of the commonest words.
SUBJECT_WORDS = 300
# A word that has no vector is probably technical, so it counts as fairly close to the subject.
UNKNOWN_LIKENESS = 0.25

_WORDS = pl.Schema(
    {"word": pl.String, "log_uses": pl.Float64, "keyness": pl.Float64, "likeness": pl.Float64}
)


def with_word_evidence(evidence: Evidence) -> nw.LazyFrame:
    """Add to each candidate the mean `keyness`, `likeness` and `log_uses` of its words, and
    their `least_keyness`. Keyness is log10 of a word's rate here over its rate in general."""
    engine, language, size = evidence.engine, evidence.language, evidence.word_count
    members = key_words(evidence.candidates, "frequency")
    # Under the default filters a word's commonest candidate is the word itself.
    counts = engine.keep(
        _with_reference(members.group_by("word").agg(uses=nw.col("frequency").max()), evidence)
    )
    commonest = counts.sort("uses", "word", descending=[True, False]).head(SUBJECT_WORDS)
    leading = _with_keyness(engine.collect(commonest), language, size)
    weights = leading["uses"] * leading["keyness"].clip(0) ** 2
    subject = subject_of(leading["word"], weights.to_numpy(), language.code)
    words = engine.map_batches(counts, partial(_describe, language, size, subject), _WORDS)

    means = ("keyness", "likeness", "log_uses")
    totals = (
        key_words(evidence.wanted)
        .join(words.with_columns(to_fixed(nw.col(*means))), on="word")
        .group_by("concept")
        .agg(nw.col(*means).sum(), least_keyness=nw.col("keyness").min(), content_words=nw.len())
    )
    return evidence.wanted.join(totals, on="concept", how="left").with_columns(
        (from_fixed(nw.col(*means)) / nw.col("content_words")).fill_null(0.0),
        from_fixed(nw.col("least_keyness")).fill_null(0.0),
        nw.col("content_words").cast(nw.Int64).fill_null(0),
        compounding_words=_compounding_words(language),
    )


def _compounding_words(language: Language) -> nw.Expr:
    key = nw.col("key")
    held = (key.str.contains(f" {word} ", literal=True) for word in language.compounding_words)
    return sum((flag.cast(nw.Int64) for flag in held), nw.lit(0))


def _with_reference(counts: nw.LazyFrame, evidence: Evidence) -> nw.LazyFrame:
    reference = evidence.reference
    if reference is None:
        return counts.with_columns(reference=nw.lit(0.0))
    return (
        counts.with_columns(concept=concept_of(nw.col("word")))
        .join(reference.counts, on="concept", how="left")
        .select(
            "word", "uses", (nw.col("reference") / reference.words * 1e9).log(10).fill_null(0.0)
        )
    )


def _with_keyness(counts: pl.DataFrame, language: Language, size: int) -> pl.DataFrame:
    words = counts["word"].str.to_lowercase().str.strip_suffix("'")
    general = zipf(words, language.code, RAREST_ZIPF)
    grammar = counts["word"].is_in(list(language.stop_words)) & (general > GRAMMAR_ZIPF)
    # A word that is common in the user's reference or in general language is not special.
    usual = pl.max_horizontal(general, "reference", RAREST_ZIPF)
    here = (pl.col("uses") / max(size, 1) * 1e9).log10()
    return counts.with_columns(keyness=here - usual).filter(~grammar)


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
