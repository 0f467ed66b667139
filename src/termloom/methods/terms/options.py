"""The settings of `termloom extract`."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from termloom.config.options import ExistingFile, Options, Top
from termloom.methods.terms.metrics import DEFAULT_METRIC, METRICS, find_metric

MetricName = Annotated[str, AfterValidator(lambda name: find_metric(name).name)]


class ExtractOptions(Options):
    metric: MetricName = DEFAULT_METRIC
    top: Top = "all"
    engine: Literal["local", "spark"] = "local"
    explain: bool = False
    definitions: bool = False
    glossary: ExistingFile | None = None
    accepted: bool = False

    @model_validator(mode="after")
    def _has_glossary(self) -> Self:
        if self.accepted and not self.glossary:
            raise ValueError("only a reviewed file says what is accepted; add --glossary FILE")
        return self

    @model_validator(mode="after")
    def _explainable(self) -> Self:
        if self.explain and not METRICS[self.metric].signals:
            able = ", ".join(name for name, metric in METRICS.items() if metric.signals)
            raise ValueError(f"only {able} has signals to explain; leave out the metric")
        return self
