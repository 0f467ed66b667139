"""The registry of keyword metrics, which the command, the DAGs and the pages all read.

A metric is a module of this package, named as below, with a function `score(job)` that returns
rows of `job.SCORED`. Importing the registry imports none of them.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from termloom.methods.terms.metrics import find_in

if TYPE_CHECKING:
    import narwhals as nw

    from termloom.methods.keywords.job import Job


@dataclass(frozen=True)
class KeywordMetric:
    name: str
    title: str
    summary: str
    # The settings that it reads, of those that not every metric does.
    reads: tuple[str, ...] = ()

    @property
    def collection(self) -> str:
        return f"keywords_{self.name}"

    def score(self, job: "Job") -> "nw.LazyFrame":
        return import_module(f"{__name__}.{self.name}").score(job)


KEYWORD_METRICS = {
    metric.name: metric
    for metric in (
        KeywordMetric(
            "termhood",
            "Termhood",
            "A document's own terms, by the corpus's evidence, its title and their place in it.",
            reads=("tagger", "filters", "reference", "min_words", "max_words"),
        ),
        KeywordMetric(
            "rake",
            "RAKE",
            "Runs of words between stop words, by the company that their words keep.",
            reads=("min_words", "max_words"),
        ),
        KeywordMetric("entropy", "Entropy difference", "Words that come in clusters."),
    )
}


def find_keyword_metric(name: str) -> KeywordMetric:
    return find_in(KEYWORD_METRICS, name)
