"""The settings of `termloom keywords`."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, PositiveInt, model_validator

from termloom.config.options import READING, Options, Top
from termloom.methods.keywords import KEYWORD_METRICS, find_keyword_metric

PER_DOCUMENT, PER_CATEGORY = 10, 20
SHARED_SETTINGS = (*READING, "stopwords", "exclude", "min_frequency")

KeywordMetricName = Annotated[str, AfterValidator(lambda name: find_keyword_metric(name).name)]


class KeywordOptions(Options):
    metric: KeywordMetricName = "termhood"
    scope: Literal["document", "corpus", "merged"] = "document"
    top: Top | None = None
    per_document: PositiveInt = 4
    engine: Literal["local", "spark"] = "local"

    @property
    def limit(self) -> int | None:
        """The most rows for a document or a category."""
        if self.top is None:
            return PER_DOCUMENT if self.scope == "document" else PER_CATEGORY
        return self.top if isinstance(self.top, int) else None

    @model_validator(mode="before")
    @classmethod
    def _rake_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        if values.get("scope", "document") != "document":
            values = {"metric": "rake", **values}
        if str(values.get("metric")).lower() == "rake":
            values = {"max_words": 4, **values}
        return values

    @model_validator(mode="after")
    def _all_apply(self) -> Self:
        if self.scope != "document" and self.metric != "rake":
            raise ValueError(f"only rake has the scope {self.scope}; leave out the metric")
        if self.scope != "corpus" and "per_document" in self.model_fields_set:
            raise ValueError("per_document is for the scope corpus; use top instead")
        if self.top == "auto":
            raise ValueError("top: keywords have no automatic cut-off; give a number or all")
        reads = KEYWORD_METRICS[self.metric].reads
        self.refuse_others([*SHARED_SETTINGS, *reads], f"{self.metric} keywords")
        return self
