"""C-TFIDF: C-value with TF-IDF in the place of frequency."""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics import tf_idf
from termloom.methods.terms.metrics.document_weights import c_value_of_scores


def score(evidence: Evidence) -> nw.LazyFrame:
    return c_value_of_scores(tf_idf.score(evidence), evidence)
