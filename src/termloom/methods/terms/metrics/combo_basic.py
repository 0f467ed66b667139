"""ComboBasic: |a| · ln f(a) + 0.75 · |T(a)| + 0.1 · (the shorter candidates inside a).

As in ATR4S (Astrakhantsev 2016).
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.nesting import contained_counts
from termloom.methods.terms.metrics.basic import basic


def score(evidence: Evidence) -> nw.LazyFrame:
    candidates = evidence.candidates
    inside = contained_counts(candidates, evidence.engine)
    return candidates.join(inside, on="concept", how="left").with_columns(
        score=basic(alpha=0.75) + 0.1 * nw.col("inside").fill_null(0)
    )
