"""The registry of term metrics, which the command, the DAGs and the pages all read.

A metric is a module of this package, named as below, with a function `score(evidence)` that
returns the candidates with a `score` column. Importing the registry imports none of them.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from termloom.errors import UsageError

if TYPE_CHECKING:
    import narwhals as nw

    from termloom.methods.terms.candidates.evidence import Evidence

Entry = TypeVar("Entry")


class Caveat(NamedTuple):
    """What to tell a user whose corpus has too few documents for a metric."""

    min_documents: int
    text: str


_LIDF_CAVEAT = Caveat(
    2,
    "With one document log2(N/n) is 0, so every LIDF-value is 0; "
    "split the text into documents or use another metric.",
)
_OKAPI_CAVEAT = Caveat(3, "Okapi is 0 for a term in half of the documents or more; add documents.")


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    summary: str
    # Rarer terms are hidden, unless the user sets a minimum.
    min_frequency: int = 1
    # Further columns of its rows, which add up to the score. `--explain` shows them.
    signals: tuple[str, ...] = ()
    caveat: Caveat | None = None

    def caveats(self, documents: int) -> list[str]:
        return [self.caveat.text] if self.caveat and documents < self.caveat.min_documents else []

    def score(self, evidence: "Evidence") -> "nw.LazyFrame":
        return import_module(f"{__name__}.{self.name}").score(evidence)


METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "termhood",
            "Termhood",
            "Termloom's combined ranker.",
            signals=(
                "specificity",
                "subject",
                "usage",
                "cohesion",
                "prominence",
                "boundaries",
                "nesting",
                "shape",
                "names",
                "abbreviated",
                "contrast",
            ),
        ),
        Metric("frequency", "Frequency", "How often the term occurs."),
        Metric("c_value", "C-value", "Frequency and length, less the uses inside longer terms."),
        Metric("nc_value", "NC-value", "C-value, raised by words that keep company with terms."),
        Metric(
            "lidf_value",
            "LIDF-value",
            "C-value, weighted by pattern and by rarity.",
            caveat=_LIDF_CAVEAT,
        ),
        Metric("tf_idf", "TF-IDF", "Frequent in its documents, and absent from the rest."),
        Metric(
            "okapi",
            "Okapi",
            "Like TF-IDF, allowing for the length of documents.",
            caveat=_OKAPI_CAVEAT,
        ),
        Metric("f_tfidf_c", "F-TFIDF-C", "The harmonic mean of C-value and TF-IDF."),
        Metric(
            "f_ocapi", "F-OCapi", "The harmonic mean of C-value and Okapi.", caveat=_OKAPI_CAVEAT
        ),
        Metric("c_tfidf", "C-TFIDF", "C-value of TF-IDF, in the place of frequency."),
        Metric(
            "c_okapi",
            "C-Okapi",
            "C-value of Okapi, in the place of frequency.",
            caveat=_OKAPI_CAVEAT,
        ),
        Metric(
            "tergraph",
            "TeRGraph",
            "Among the top LIDF terms, those with few neighbours.",
            caveat=_LIDF_CAVEAT,
        ),
        Metric("basic", "Basic", "Frequency and length, raised by the longer terms around."),
        Metric("combo_basic", "ComboBasic", "Basic, raised by the shorter terms inside."),
        Metric(
            "log_likelihood",
            "Log-likelihood",
            "How surely it is commoner than in the reference.",
        ),
        Metric(
            "mutual_information",
            "Mutual information",
            "How much commoner it is than expected from the reference.",
            min_frequency=10,
        ),
        Metric(
            "weirdness",
            "Weirdness",
            "Its rate here over its rate in the reference.",
        ),
    )
}
# Its scores above 0 mark the likely terms.
DEFAULT_METRIC = "termhood"
DEFAULT_METRICS = (DEFAULT_METRIC, "c_value", "nc_value", "lidf_value")


def find_metric(name: str) -> Metric:
    return find_in(METRICS, name)


def find_in(registry: dict[str, Entry], name: str) -> Entry:
    try:
        return registry[name.lower().replace("-", "_")]
    except KeyError:
        raise UsageError(f"unknown metric {name!r}; choose from {', '.join(registry)}") from None
