"""The registry of keyword metrics, which the command, the DAGs and the pages all read.

A metric is a module of this package, named as below, with a function `score(job)` that returns
rows of `job.SCORED`. Importing the registry imports none of them.
"""

from dataclasses import dataclass

from termloom.methods.terms.metrics import find_in


@dataclass(frozen=True)
class KeywordMetric:
    name: str
    title: str
    summary: str
    # The settings that this metric uses, in addition to `options.SHARED_SETTINGS`.
    reads: tuple[str, ...] = ()
    # Whether it ranks the corpus's term candidates, and so needs them counted first.
    needs_candidates: bool = False

    @property
    def collection(self) -> str:
        return f"keywords_{self.name}"


KEYWORD_METRICS = {
    metric.name: metric
    for metric in (
        KeywordMetric(
            "termhood",
            "Termhood",
            "A document's own terms, by the corpus's evidence, its title and their place in it.",
            reads=("tagger", "filters", "reference", "min_words", "max_words"),
            needs_candidates=True,
        ),
        KeywordMetric(
            "rake",
            "RAKE",
            "Phrases between stop words, scored higher if their words occur in long phrases.",
            reads=("min_words", "max_words"),
        ),
        KeywordMetric("entropy", "Entropy difference", "Words that come in clusters."),
    )
}


def find_keyword_metric(name: str) -> KeywordMetric:
    return find_in(KEYWORD_METRICS, name)
