"""Each term's count here and in the reference, for the metrics that compare the two."""

import narwhals as nw

from termloom.methods.terms.candidates.acronyms import concept_of
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.reference import Reference, general_reference
from termloom.methods.terms.metrics.shared import from_fixed, key_words, to_fixed
from termloom.methods.terms.tables import REFERENCE_FREQUENCY

# A term occurs a times in the corpus of c words, and b times in the reference of d words.
A, B, C, D = (nw.col(name) for name in ("frequency", "reference", "size", "reference_size"))


def expected(size: nw.Expr) -> nw.Expr:
    return size * (A + B) / (C + D)


def reference_columns(evidence: Evidence) -> list[str]:
    """The columns that a reference adds to a ranked list."""
    return [] if evidence.reference is None else [REFERENCE_FREQUENCY]


def with_reference_frequency(terms: nw.LazyFrame, evidence: Evidence) -> nw.LazyFrame:
    """Add each term's count in the user's reference, if there is one, and its `reference_rate`.

    The count is null for a phrase that a frequency list lacks, since most lists hold only words.
    """
    reference = evidence.reference
    if reference is None or REFERENCE_FREQUENCY in terms.collect_schema():
        return terms
    # A list's counts may be fractions, such as uses per million words.
    counts = reference.counts.select(
        "concept", whole_count=(B + 0.5).floor().cast(nw.Int64), reference_rate=B / reference.words
    )
    absent = nw.when((nw.col("words") == 1) | reference.knows_phrases).then(0)
    return terms.join(counts, on="concept", how="left").with_columns(
        nw.col("reference_rate").fill_null(0.0),
        nw.coalesce("whole_count", absent).cast(nw.Int64).alias(REFERENCE_FREQUENCY),
    )


def contrasted(evidence: Evidence) -> nw.LazyFrame:
    reference = evidence.reference or general_reference(evidence.language, evidence.engine)
    rows = evidence.wanted.join(reference.counts, on="concept", how="left")
    if not reference.knows_phrases:
        rows = rows.join(_estimates(evidence, reference), on="concept", how="left").with_columns(
            reference=nw.coalesce("reference", "estimate")
        )
    return rows.with_columns(
        reference=B.fill_null(0.0),
        size=nw.lit(float(evidence.word_count)),
        reference_size=nw.lit(reference.words),
    )


def _estimates(evidence: Evidence, reference: Reference) -> nw.LazyFrame:
    """A phrase's rate is its rarest word's, times the square root of each other word's.

    That lies midway, on a log scale, between words that always go together and words that meet by
    chance. A phrase with an unknown word gets no estimate.
    """
    rate = nw.col("rate")
    return (
        key_words(evidence.wanted.filter(nw.col("words") > 1))
        .with_columns(word=concept_of(nw.col("word")))
        .join(reference.counts.rename({"concept": "word"}), on="word", how="left")
        .select(
            "concept",
            rate=to_fixed((B / reference.words).log()),
            unknown=B.is_null().cast(nw.Int32),
        )
        .group_by("concept")
        .agg(nw.col("unknown").max(), total=rate.sum(), rarest=rate.min())
        .filter(nw.col("unknown") == 0)
        .select(
            "concept",
            estimate=(from_fixed(nw.col("total") + nw.col("rarest")) / 2).exp() * reference.words,
        )
    )
