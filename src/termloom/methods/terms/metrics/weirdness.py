"""Weirdness: (uses per million words here + 1) ÷ (uses per million in the reference + 1)."""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.contrast import A, B, C, D, contrasted


def score(evidence: Evidence) -> nw.LazyFrame:
    return contrasted(evidence).with_columns(score=(A / C * 1e6 + 1) / (B / D * 1e6 + 1))
