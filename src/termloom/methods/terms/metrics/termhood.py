"""Termhood, Termloom's own ranker: a weighted sum of signals that need no labels.

docs/metrics.md explains each signal. A score above 0 marks a likely term.
"""

from collections.abc import Collection

import narwhals as nw

from termloom.engines.translation import translated_once
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.contrast import with_reference_frequency
from termloom.methods.terms.metrics.shared import sum_in_order, weighted_sum
from termloom.methods.terms.metrics.word_evidence import with_word_evidence


def _share(trait: str) -> nw.Expr:
    return nw.col(trait) / nw.col("spelt_out")


def _cautious_share(column: str) -> nw.Expr:
    """As if there were one more use without the trait, so that a single use proves little."""
    return nw.col(column) / (nw.col("spelt_out") + 1)


def _flag(condition: nw.Expr) -> nw.Expr:
    return condition.cast(nw.Float64)


_frequency, _words, _term = nw.col("frequency"), nw.col("words"), nw.col("term")
_single, _phrase = _flag(_words == 1), _flag(_words > 1)
_likeness = nw.col("likeness") - 0.2
_linking_words = _words - nw.col("content_words") - nw.col("compounding_words")
# Rises from 0 to 1 as one longer candidate takes from three quarters to all of the term's uses.
_dependence = (4 * _share("parent_uses") - 3).clip(0.0, 1.0) * _flag(_frequency > 1)
# Some flaws grow with the frequency, or a frequent candidate would make up for them.
_log_frequency = _frequency.log()
_certainty = 1 + _log_frequency / 2

# Each signal is a list of weighted measures, about 0 for a borderline term.
SIGNALS: dict[str, list[tuple[float, nw.Expr]]] = {
    "specificity": [
        (0.4, nw.col("keyness")),
        (0.3, nw.col("least_keyness")),
        # A phrase of everyday words may be a term, but one such word seldom is.
        (-0.6, _single * nw.col("familiarity")),
        # Frequency would else lift the commonest words of all: "value", "Zweck".
        (-0.5, _single * (nw.col("familiarity") - 1).clip(lower_bound=0.0)),
    ],
    # Word vectors say most about a rare term. A frequent one has better evidence.
    "subject": [(3.0, _likeness), (-0.4, _likeness * _log_frequency)],
    "usage": [
        (0.3, _phrase * _log_frequency),
        (-0.5, 1 / _frequency - 0.5),
        (0.2, nw.col("documents").log()),
        (0.25, (1 + nw.col("indefinite")).log()),
    ],
    "cohesion": [
        (0.25, _log_frequency - nw.col("log_uses") + 2),
        (-1.25, _phrase * nw.col("alone_share")),
    ],
    "prominence": [
        (0.4, _flag(nw.col("in_heading") > 0)),
        (0.5, _flag(nw.col("highlighted") > 0)),
        (0.5, _flag(nw.col("introduced") > 0)),
        # Headings that come back on every page: "Description", "See also".
        (-0.4, _share("label") * _log_frequency),
        (-0.5, _flag(nw.col("cased") == 0)),
    ],
    "boundaries": [
        (0.5, _share("opens") - 1),
        (0.75, _cautious_share("closes")),
        (1.0, _cautious_share("listed")),
        (0.25, _share("after_genitive")),
        (-1.0, _phrase * (1 - _share("ends"))),
        (-0.3, _flag(nw.col("alone") == 0) * _certainty),
        (-0.75, _share("cut_short") * _certainty),
        (-0.4, _share("before_genitive") * _log_frequency),
    ],
    "nesting": [
        (0.25, (1 + nw.col("containers")).log()),
        (-1.0, _dependence * _certainty),
    ],
    "shape": [
        (-0.4, (nw.col("content_words") - 3).clip(lower_bound=0)),
        (0.5, _flag(_term.str.contains("-", literal=True))),
        (-1.25, _share("adjectival")),
        (-0.75, _share("participial")),
        (-0.3, _share("plural_modifier")),
        (-1.25, _linking_words.clip(lower_bound=0)),
        (-1.25, _flag(_term.str.contains("'s |s' "))),
    ],
    "names": [
        (-1.75, nw.col("name_share")),
        (-2.0, _share("identifier")),
        (-0.4, _share("coded")),
        (-0.5, _share("counted") * _certainty),
    ],
    # One stray definition says little of a term that is spelt out thousands of times.
    "abbreviated": [(2.0, (10 * (1 - nw.col("spelt_out") / _frequency)).clip(upper_bound=1.0))],
}
# A term must be this many times as common in the corpus as in the reference to keep any score.
DISTINCTIVE_RATIO = 2
# One that is not gets at most this score.
SHARED_TERM_SCORE = -2.0


def score(evidence: Evidence, signals: Collection[str] = tuple(SIGNALS)) -> nw.LazyFrame:
    rows = with_reference_frequency(with_word_evidence(evidence), evidence)
    return _with_score(rows, tuple(signals), evidence.word_count if evidence.reference else None)


@translated_once
def _with_score(rows: nw.LazyFrame, signals: tuple[str, ...], size: int | None) -> nw.LazyFrame:
    """`size` is the corpus's number of words, if there is a reference to contrast it with."""
    total = sum_in_order(map(nw.col, signals))
    return (
        rows.with_columns(**{name: weighted_sum(SIGNALS[name]) for name in signals})
        .with_columns(contrast=nw.lit(0.0) if size is None else _contrast(total, size))
        .with_columns(score=total + nw.col("contrast"))
    )


def _contrast(total: nw.Expr, size: int) -> nw.Expr:
    """What a term loses for being used in the user's reference. It grows with the other signals'
    total, because no fixed penalty would keep the strongest terms from leading."""
    rate = _frequency / max(size, 1)
    shared = (DISTINCTIVE_RATIO * nw.col("reference_rate") / rate).clip(upper_bound=1.0)
    # Adding 0 turns −0.0 into 0.0.
    return shared * (SHARED_TERM_SCORE - total.clip(lower_bound=0.0)) + 0.0
