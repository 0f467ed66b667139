"""Mutual information: log2(a/E1), how much oftener a term occurs here than expected."""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.contrast import A, C, contrasted, expected


def score(evidence: Evidence) -> nw.LazyFrame:
    return contrasted(evidence).with_columns(score=(A / expected(C)).log(2))
