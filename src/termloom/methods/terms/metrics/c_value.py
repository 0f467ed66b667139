"""C-value: log2(1 + |a|) · (f(a) − the mean of f(b) over the longer candidates b around a).

Frantzi, Ananiadou and Mima (2000), with 1 added to the length so that single words score.
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence


def c_value(own: str = "frequency", around: str = "container_frequency") -> nw.Expr:
    mean_around = nw.col(around) / nw.col("containers").clip(lower_bound=1)
    return (nw.col("words") + 1).log(2) * (nw.col(own) - mean_around)


def score(evidence: Evidence) -> nw.LazyFrame:
    return evidence.candidates.with_columns(score=c_value())
