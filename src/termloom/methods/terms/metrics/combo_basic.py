"""ComboBasic: |a| · ln f(a) + 0.75 · |T(a)| + 0.1 · (the shorter candidates inside a).

As in ATR4S (Astrakhantsev 2016).
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.nesting import parts
from termloom.methods.terms.metrics.basic import basic


def score(evidence: Evidence) -> nw.LazyFrame:
    candidates = evidence.candidates
    inside = (
        parts(candidates, evidence.engine)
        .join(candidates.select("concept"), on="concept", how="semi")
        .group_by("longer")
        .agg(inside=nw.len())
    )
    return candidates.join(inside, left_on="concept", right_on="longer", how="left").with_columns(
        score=basic(alpha=0.75) + 0.1 * nw.col("inside").fill_null(0)
    )
