"""Frequency: f(a), the number of a term's uses, those inside longer terms included."""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence


def score(evidence: Evidence) -> nw.LazyFrame:
    return evidence.candidates.with_columns(score=nw.col("frequency").cast(nw.Float64))
