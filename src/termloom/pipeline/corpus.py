"""A named corpus: its sources, its options, and the lists that a refresh makes of it."""

from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from termloom.config.corpus import CorpusSettings, read_corpus_file, with_absolute_paths
from termloom.config.options import listed
from termloom.errors import TermloomError, UsageError
from termloom.methods.collocations import COLLOCATION_METRICS
from termloom.methods.collocations.options import CollocationMetricName, PairOptions
from termloom.methods.keywords import KEYWORD_METRICS
from termloom.methods.keywords.options import KeywordMetricName
from termloom.methods.terms.metrics import DEFAULT_METRICS
from termloom.methods.terms.options import MetricName

Name = TypeVar("Name")
Names = Annotated[
    tuple[Name, ...],
    BeforeValidator(listed),
    AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]


class Corpus(CorpusSettings, PairOptions):
    metrics: Annotated[Names[MetricName], Field(min_length=1)] = DEFAULT_METRICS
    keywords: Names[KeywordMetricName] = ()
    collocations: Names[CollocationMetricName] = ()
    definitions: bool = True

    @property
    def lists(self) -> list[str]:
        """The collections of its keywords and collocations."""
        keywords = [KEYWORD_METRICS[name].collection for name in self.keywords]
        return keywords + [COLLOCATION_METRICS[name].collection for name in self.collocations]

    @model_validator(mode="after")
    def _filters_apply(self) -> Self:
        if (self.script or self.pattern) and not self.collocations:
            raise ValueError("script and pattern filter collocations; ask for those too")
        return self


def define_corpus(values: dict[str, Any], folder: Path) -> Corpus:
    """Validate a corpus's settings, and make its paths absolute by resolving them from `folder`."""
    return Corpus.parse(with_absolute_paths(values, folder))


def load_corpus(file: Path) -> Corpus:
    try:
        return define_corpus(read_corpus_file(file), file.parent)
    except UsageError as error:
        raise TermloomError(f"{file}: {error}") from None
