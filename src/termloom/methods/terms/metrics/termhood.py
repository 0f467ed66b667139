"""Termhood, Termloom's own ranker: a weighted sum of signals that need no labels.

docs/metrics.md explains each signal. A score above 0 marks a likely term.
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.word_evidence import with_word_evidence


def _share(trait: str) -> nw.Expr:
    return nw.col(trait) / nw.col("spelt_out")


def _flag(condition: nw.Expr) -> nw.Expr:
    return condition.cast(nw.Float64)


_frequency, _words, _term = nw.col("frequency"), nw.col("words"), nw.col("term")

# Each signal is a list of weighted measures, about 0 for a borderline term.
SIGNALS: dict[str, list[tuple[float, nw.Expr]]] = {
    "specificity": [(0.4, nw.col("keyness")), (0.4, nw.col("least_keyness"))],
    "subject": [(3.0, nw.col("likeness") - 0.2)],
    "usage": [(0.25, _frequency.log()), (-0.4, _flag(_frequency == 1))],
    "cohesion": [(0.3, _frequency.log() - nw.col("log_uses") + 2)],
    "boundaries": [
        (1.25, _share("ends") - 0.8),
        (1.0, _share("opens") - 0.8),
        (-0.5, _flag(nw.col("alone") == 0) * (1 + _frequency.log() / 2)),
        (-0.5, _share("before_preposition")),
        (-0.5, _share("amid_prepositions")),
        (-0.5, _share("counted")),
    ],
    "shape": [
        (-0.5, _flag(_words == 1)),
        (-0.25, (nw.col("content_words") - 3).clip(lower_bound=0)),
        (0.5, _flag(_term.str.contains("-", literal=True))),
        (-0.75, _share("adjectival")),
        (-0.75, _share("plural_modifier")),
        (-1.0, _flag(_words > nw.col("content_words") + nw.col("compounding_words"))),
        (-1.5, _flag(_term.str.contains("'s |s' "))),
    ],
    "names": [(-1.0, nw.col("named") / (nw.col("cased") + 0.5)), (-0.75, _share("coded"))],
    # One stray definition says little of a term that is spelt out thousands of times.
    "abbreviated": [(1.25, (10 * (1 - nw.col("spelt_out") / _frequency)).clip(upper_bound=1.0))],
}


def score(evidence: Evidence) -> nw.LazyFrame:
    signals = {
        name: nw.sum_horizontal(weight * measure for weight, measure in measures)
        for name, measures in SIGNALS.items()
    }
    rows = with_word_evidence(evidence).with_columns(**signals)
    return rows.with_columns(score=nw.sum_horizontal(*SIGNALS))
