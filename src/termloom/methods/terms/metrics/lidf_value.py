"""LIDF-value: P(a's filter) · log2(N / n(a)) · C(a).

Lossio-Ventura, Jonquet, Roche and Teisseire (2014). P is the filter's share of the candidates.
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.c_value import c_value


def score(evidence: Evidence) -> nw.LazyFrame:
    shares = (
        evidence.candidates.group_by("pattern")
        .agg(share=nw.len())
        .with_columns(share=nw.col("share") / nw.col("share").sum())
    )
    rarity = (evidence.document_count / nw.col("documents")).log(2)
    return evidence.candidates.join(shares, on="pattern").with_columns(
        score=nw.col("share") * rarity * c_value()
    )
