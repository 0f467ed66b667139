"""The registry of collocation metrics, which the command, the DAGs and the pages all read.

A metric is a module of this package, named as below, with an expression `SCORE` over the cells of
`contingency`. Importing the registry imports none of them.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from termloom.methods.terms.metrics import find_in

if TYPE_CHECKING:
    import narwhals as nw


@dataclass(frozen=True)
class CollocationMetric:
    name: str
    title: str
    summary: str
    # Whether it gives top scores to two words that occur only together, even if they are rare.
    favours_rare: bool = False

    @property
    def collection(self) -> str:
        return f"collocations_{self.name}"

    def score(self) -> "nw.Expr":
        return import_module(f"{__name__}.{self.name}").SCORE


COLLOCATION_METRICS = {
    metric.name: metric
    for metric in (
        CollocationMetric(
            "log_dice", "logDice", "The share of the words' uses that are together.", True
        ),
        CollocationMetric("frequency", "Frequency", "How often the pair occurs."),
        CollocationMetric(
            "pmi", "PMI", "How much commoner the pair is than chance would make it.", True
        ),
        CollocationMetric("chi2", "Chi-squared", "How far the counts are from independence.", True),
        CollocationMetric(
            "log_likelihood", "Log-likelihood", "How surely the pair is no accident."
        ),
    )
}


def find_collocation_metric(name: str) -> CollocationMetric:
    return find_in(COLLOCATION_METRICS, name)
