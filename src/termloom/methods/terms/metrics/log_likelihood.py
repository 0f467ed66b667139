"""Log-likelihood: 2 (a · ln(a/E1) + b · ln(b/E2)), negative for a term that is rarer here.

Rayson and Garside (2000).
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.contrast import A, B, C, D, contrasted, expected


def score(evidence: Evidence) -> nw.LazyFrame:
    # A count of 0 adds 0.
    there = nw.when(B > 0).then(B * (B / expected(D)).log()).otherwise(0.0)
    size = 2 * (A * (A / expected(C)).log() + there)
    return contrasted(evidence).with_columns(
        score=nw.when(A / C < B / D).then(-size).otherwise(size)
    )
