"""The order of the review queue: a logistic regression corrects a ranking by the decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from termloom.glossary import Status
from termloom.glossary.ranked import Row
from termloom.methods.terms.metrics import METRICS

Floats = NDArray[np.float64]
# The queue draws on this many top terms, and on as many more each time half of them are decided.
POOL = 6_000
# The L2 penalty. It pulls each weight towards 0, and so the order towards that of the ranking.
PENALTY = 1.0
# The standard deviation given to each number, beside word features that are 0 or 1.
MEASURE_SCALE = 0.3
_LABELS = {"accepted": 1.0, "rejected": 0.0}


def signals_of(metric: str) -> tuple[str, ...]:
    return METRICS[metric].signals if metric in METRICS else ()


def queue_metric(metrics: Sequence[str]) -> str:
    """The first metric that has signals to learn from, or else the first of all."""
    return next(filter(signals_of, metrics), metrics[0])


def pool_size(decisions: int) -> int:
    return POOL * (1 + 2 * decisions // POOL)


def queue(rows: Sequence[Row], decided: Mapping[str, Status], metric: str) -> list[str]:
    """The keys of the undecided rows, likeliest to be accepted first."""
    labels = np.array([_LABELS.get(decided.get(row["key"], ""), np.nan) for row in rows])
    order = np.argsort(-Features.of(rows, signals_of(metric)).scores(labels), kind="stable")
    return [rows[place]["key"] for place in order if rows[place]["key"] not in decided]


@dataclass(frozen=True)
class Features:
    prior: Floats  # each term's log odds before any decision
    matrix: sparse.csr_array  # a row for each term

    @classmethod
    def of(cls, rows: Sequence[Row], signals: Sequence[str]) -> Self:
        measures = np.array([_measures(row, signals) for row in rows], np.float64)
        measures = (measures - measures.mean(0)) / (measures.std(0) + 1e-9)
        columns: dict[str, int] = {}
        cells = np.array(
            [
                (place, columns.setdefault(feature, len(columns)))
                for place, row in enumerate(rows)
                for feature in _word_features(row["key"])
            ]
        )
        words = sparse.coo_array((np.ones(len(cells)), tuple(cells.T)))
        matrix = sparse.hstack([sparse.coo_array(MEASURE_SCALE * measures), words], format="csr")
        # A sum of signals is on the scale of log odds. Other scores are not, so use the rank.
        prior = np.array([row["score"] for row in rows]) if signals else -measures[:, 0] / 2
        return cls(prior - prior.mean(), matrix)

    def scores(self, labels: Floats) -> Floats:
        """Each term's log odds. A label is 1 for accepted, 0 for rejected and NaN for neither."""
        known = np.flatnonzero(~np.isnan(labels))
        if not known.size:
            return self.prior
        # A feature that no decided term has keeps the weight 0.
        matrix = self.matrix[:, np.unique(self.matrix[known].indices)]
        decided, prior, truth = matrix[known], self.prior[known], labels[known]

        def loss(weights: Floats) -> tuple[float, Floats]:
            odds = prior + decided @ weights
            value = np.sum(np.logaddexp(0, odds) - truth * odds) + PENALTY / 2 * np.sum(weights**2)
            return value, decided.T @ (special.expit(odds) - truth) + PENALTY * weights

        fitted = optimize.minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B")
        return self.prior + matrix @ fitted.x


def _measures(row: Row, signals: Sequence[str]) -> list[float]:
    return [
        *np.log([row["rank"], row["frequency"], row["documents"], len(row["key"])]),
        row["nested"],
        row["term"].islower(),
        *(row.get(name, 0.0) for name in signals),
    ]


def _word_features(key: str) -> list[str]:
    words = key.split(" ")
    return [
        "any",
        f"length {len(words)}",
        f"first {words[0]}",
        f"head {words[-1]}",
        f"suffix {words[-1][-3:]}",
        *(f"word {word}" for word in words),
    ]
