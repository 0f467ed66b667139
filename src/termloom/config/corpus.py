"""A named corpus on the platform, and the YAML file that holds it."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from termloom.config.options import MetricName, Model, Strings, listed
from termloom.errors import TermloomError, UsageError
from termloom.methods.collocations import PAIR_METRICS
from termloom.methods.collocations.options import PairMetricName, PairOptions
from termloom.methods.keywords import KEYWORD_METRICS
from termloom.methods.keywords.options import KeywordMetricName
from termloom.methods.terms.metrics import DEFAULT_METRICS

FORMAT_VERSION = 1
NIGHTLY = "0 2 * * *"
EUTILS_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
DAG_PREFIX = "termloom_refresh_"
FAULT_TAG = "bad corpus file"  # on the DAG of a file that cannot be read
# The name becomes part of a DAG id, a database name and a path.
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,47}")

PATH_SETTINGS = ("stopwords", "exclude", "context_words", "reference", "filters", "tagger")
NOT_A_PATH = re.compile(r"\w+://|\w+::|spacy:")


def _valid_name(name: str) -> str:
    if not NAME.fullmatch(name):
        raise ValueError(
            f"{name!r} cannot name a corpus; use up to 48 of a-z, 0-9, - and _, "
            "beginning with a letter or digit"
        )
    return name


def _valid_schedule(schedule: str | None) -> str | None:
    if schedule is None or schedule.lower() == "none":
        return None
    from croniter import CroniterError, croniter

    with suppress(CroniterError):
        croniter(schedule).get_next()
        if len(schedule.split()) <= 5:  # a sixth field would count seconds
            return schedule
    raise ValueError(
        f"{schedule!r} is not a schedule; give a cron line such as {NIGHTLY!r}, @weekly, or none"
    )


Name = TypeVar("Name")
Names = Annotated[
    tuple[Name, ...],
    BeforeValidator(listed),
    AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]


class PubMedQuery(Model):
    query: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    email: str | None = None  # NCBI writes to it before it blocks a client
    url: Annotated[str, StringConstraints(pattern=r"^https?://")] = EUTILS_URL

    @model_validator(mode="before")
    @classmethod
    def _from_query_alone(cls, value: Any) -> Any:
        return {"query": value} if isinstance(value, str) else value


class Corpus(PairOptions):
    name: Annotated[str, AfterValidator(_valid_name)]
    sources: Strings = ()
    pubmed: PubMedQuery | None = None
    metrics: Annotated[Names[MetricName], Field(min_length=1)] = DEFAULT_METRICS
    keywords: Names[KeywordMetricName] = ()
    collocations: Names[PairMetricName] = ()
    schedule: Annotated[str | None, AfterValidator(_valid_schedule)] = NIGHTLY
    keep_runs: PositiveInt = 7

    @property
    def lists(self) -> list[str]:
        """The collections of its keywords and collocations."""
        keywords = [KEYWORD_METRICS[name].collection for name in self.keywords]
        return keywords + [PAIR_METRICS[name].collection for name in self.collocations]

    @model_validator(mode="after")
    def _filters_apply(self) -> Self:
        if (self.script or self.pattern) and not self.collocations:
            raise ValueError("script and pattern filter collocations; ask for those too")
        return self


def absolute(path: Any, folder: Path) -> Any:
    """A local path in full. A URL, or a value of the wrong type, stays as it is."""
    if not isinstance(path, str | Path) or not path or NOT_A_PATH.match(str(path)):
        return path
    return str(folder / Path(path).expanduser())


def define_corpus(values: dict[str, Any], folder: Path) -> Corpus:
    """A corpus that means the same wherever it is read. Relative paths start from `folder`."""
    values = dict(values)
    for setting in values.keys() & PATH_SETTINGS:
        if (setting, values[setting]) not in [("filters", "default"), ("filters", "paper")]:
            values[setting] = absolute(values[setting], folder)
    sources = listed(values.get("sources") or None)
    if not sources and not values.get("pubmed"):
        raise UsageError("the corpus has no sources; name a file, a folder or a PubMed query")
    if isinstance(sources, list | tuple):
        if "-" in sources:
            raise UsageError("standard input cannot be read again at night; save it to a file")
        values["sources"] = [absolute(source, folder) for source in sources]
    return Corpus.parse(values)


def corpus_files(folder: Path) -> dict[str, Path]:
    """Each corpus's name and file."""
    files = [*folder.glob("[!.]*.yml"), *folder.glob("[!.]*.yaml")]
    return dict(sorted({file.stem: file for file in files}.items()))


def load_corpus(file: Path) -> Corpus:
    try:
        values = yaml.safe_load(file.read_bytes())
    except (OSError, ValueError, yaml.YAMLError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or " ".join(str(error).split())
        place = f"{file}, line {mark.line + 1}" if mark else file
        raise TermloomError(f"{place}: {cause}; correct the file") from None
    if not isinstance(values, dict):
        raise TermloomError(f"{file} holds no settings; write lines such as `sources: [FOLDER]`")
    if values.pop("format_version", FORMAT_VERSION) not in range(1, FORMAT_VERSION + 1):
        raise TermloomError(f"{file} has a newer format_version than this Termloom; upgrade it")
    if values.setdefault("name", file.stem) != file.stem:
        raise TermloomError(f"{file}: a corpus is named after its file; remove the `name` line")
    try:
        return define_corpus(values, file.parent)
    except UsageError as error:
        raise TermloomError(f"{file}: {error}") from None


def as_yaml(corpus: Corpus) -> str:
    """The settings that the user chose, and those most likely to be edited."""
    shown = (corpus.model_fields_set | {"sources", "metrics", "schedule"}) - {"name"}
    values = {"format_version": FORMAT_VERSION} | corpus.model_dump(mode="json", include=shown)
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True)
