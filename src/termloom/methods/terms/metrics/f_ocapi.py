"""F-OCapi: the harmonic mean of C-value and Okapi, or 0 unless both are positive."""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics import okapi
from termloom.methods.terms.metrics.document_weights import harmonic_with_c_value


def score(evidence: Evidence) -> nw.LazyFrame:
    return harmonic_with_c_value(okapi.score(evidence))
