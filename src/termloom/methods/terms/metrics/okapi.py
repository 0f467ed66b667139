"""Okapi BM25 in each document, merged over documents.

tf (k1 + 1) / (tf + k1 (1 − b + b · dl/avgdl)) · log10((N − n + 0.5) / (n + 0.5)), where dl is the
number of distinct candidates in the document.
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.document_weights import merged, term_frequencies

K1 = 2
B = 0.75


def score(evidence: Evidence) -> nw.LazyFrame:
    total, tf, n = evidence.document_count, nw.col("tf"), nw.col("documents")
    lengths = evidence.engine.collect(evidence.candidates.select(n.sum())).item() or 1
    damping = K1 * (1 - B + B * nw.col("length") / (lengths / total))
    rarity = ((total - n + 0.5) / (n + 0.5)).log(10)
    return merged(term_frequencies(evidence), tf * (K1 + 1) / (tf + damping) * rarity, evidence)
