"""TF-IDF: tf · log10(N/n + 0.1) in each document, merged over documents."""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.document_weights import merged, term_frequencies


def score(evidence: Evidence) -> nw.LazyFrame:
    rarity = (evidence.document_count / nw.col("documents") + 0.1).log(10)
    return merged(term_frequencies(evidence), nw.col("tf") * rarity, evidence)
