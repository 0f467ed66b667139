"""Learning from review: a logistic regression that corrects a ranking by the decisions so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from termloom.methods.terms.metrics.termhood import SIGNALS

Floats = NDArray[np.float64]
# How firmly a weight is held to 0, and so the order to that of the ranking.
PENALTY = 1.0
MEASURE_SCALE = 0.3
STEPS = 150


@dataclass(frozen=True)
class Features:
    """Terms as a sparse matrix: a value for each pair of `row` and `column`."""

    prior: Floats
    row: NDArray[np.intp]
    column: NDArray[np.intp]
    value: Floats

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, Any]]) -> Self:
        """From ranked rows, with termhood's signals if they have them."""
        measures = np.array([_measures(row) for row in rows], np.float64)
        measures = (measures - measures.mean(0)) / (measures.std(0) + 1e-9)
        count, width = measures.shape
        columns: dict[str, int] = {}
        cells = np.array(
            [
                (place, width + columns.setdefault(mark, len(columns)))
                for place, row in enumerate(rows)
                for mark in _marks(row["key"])
            ]
        )
        explained = SIGNALS.keys() <= rows[0].keys()
        prior = np.array([row["score"] for row in rows]) if explained else -measures[:, 0] / 2
        return cls(
            prior - prior.mean(),
            np.concatenate([np.repeat(np.arange(count), width), cells[:, 0]]),
            np.concatenate([np.tile(np.arange(width), count), cells[:, 1]]),
            np.concatenate([MEASURE_SCALE * measures.ravel(), np.ones(len(cells))]),
        )

    def scores(self, labels: Floats) -> Floats:
        """Each term's log odds. A label is 1 for accepted, 0 for rejected and NaN for neither."""
        known = ~np.isnan(labels)
        if not known.any():
            return self.prior
        cells = known[self.row]
        row = (np.cumsum(known) - 1)[self.row[cells]]
        column, value = self.column[cells], self.value[cells]
        prior, truth, width = self.prior[known], labels[known], self.column.max() + 1
        # A bound on the curvature along each weight gives it a step that cannot overshoot.
        sizes = np.bincount(row, np.abs(value))
        step = 1 / (np.bincount(column, np.abs(value) * sizes[row], width) / 4 + PENALTY)
        weights = ahead = np.zeros(width)
        for turn in range(STEPS):
            odds = prior + np.bincount(row, value * ahead[column])
            errors = (1 + np.tanh(odds / 2)) / 2 - truth
            slope = np.bincount(column, value * errors[row], width) + PENALTY * ahead
            weights, last = ahead - step * slope, weights
            ahead = weights + turn / (turn + 3) * (weights - last)  # Nesterov's momentum
        return self.prior + np.bincount(self.row, self.value * weights[self.column])


def _measures(row: Mapping[str, Any]) -> list[float]:
    return [
        *np.log([row["rank"], row["frequency"], row["documents"], len(row["key"])]),
        row["nested"],
        row["term"].islower(),
        *(row.get(name, 0.0) for name in SIGNALS),
    ]


def _marks(key: str) -> list[str]:
    words = key.split(" ")
    return [
        "any",
        f"length {len(words)}",
        f"first {words[0]}",
        f"head {words[-1]}",
        f"suffix {words[-1][-3:]}",
        *(f"word {word}" for word in words),
    ]
