"""Each term's count here and in the reference, for the metrics that compare the two."""

import narwhals as nw

from termloom.methods.terms.candidates.acronyms import concept_of
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.reference import Reference, general_reference
from termloom.methods.terms.metrics.shared import from_fixed, key_words, to_fixed

# A term occurs a times in the corpus of c words, and b times in the reference of d words.
A, B, C, D = (nw.col(name) for name in ("frequency", "reference", "size", "reference_size"))


def expected(size: nw.Expr) -> nw.Expr:
    return size * (A + B) / (C + D)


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
