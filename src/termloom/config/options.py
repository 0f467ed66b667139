"""The one model of settings, shared by the command, the library and corpus files."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    model_validator,
)

from termloom.config.languages import ALL_NAMES
from termloom.errors import UsageError

# Without `max_words`, a candidate has at most this many words besides its linking words.
USUAL_WORDS = 5


def listed(value: Any) -> Any:
    """Accept a single string, or None from an empty YAML setting, where a list is expected."""
    return [] if value is None else [value] if isinstance(value, str) else value


def _existing_file(path: Path) -> Path:
    path = path.expanduser().absolute()
    if not path.is_file():
        raise ValueError(f"there is no file {path}; check the path")
    return path


def _absolute_source(value: Any) -> str:
    if "://" in str(value):
        return str(value)
    path = Path(value).expanduser().absolute()
    if not path.exists():
        raise ValueError(f"there is no file or folder {path}; check the path")
    return str(path)


def _top(value: Any) -> int | str:
    text = "all" if value is None else str(value).lower()
    if text in ("all", "auto"):
        return text
    if text.isdecimal() and int(text) > 0:
        return min(int(text), 2**31 - 1)
    raise ValueError(f"{value!r} is not a number of rows; give one above 0, all or auto")


def _regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(
            f"{pattern!r} is not a regex ({error}); correct it, or give pages"
        ) from None
    return pattern


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding; give one such as utf-8 or cp1252") from None
    return name


def _language(language: str) -> str:
    """French, fr-BE and fr_FR are all fr."""
    codes = {name.lower(): code for code, name in ALL_NAMES.items()}
    plain = re.split("[-_]", language.strip().lower())[0]
    return codes.get(plain, plain)


READING = (
    "language",
    "text_column",
    "split",
    "encoding",
    "strict",
    "dedupe",
    "keep_other_languages",
)

LanguageCode = Annotated[str, AfterValidator(_language)]
Top = Annotated[int | Literal["all", "auto"], BeforeValidator(_top)]
Strings = Annotated[tuple[str, ...], BeforeValidator(listed)]
ExistingFile = Annotated[Path, AfterValidator(_existing_file)]
NameOrPath = Annotated[str, BeforeValidator(lambda value: str(value))]


class Model(BaseModel):
    """Immutable settings. `parse` reports the first invalid one in a one-line message."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def parse(cls, values: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1:
                cause = f"there is no such setting; choose from {', '.join(cls.model_fields)}"
            place = ".".join(step for step in fault["loc"] if isinstance(step, str))
            raise UsageError(f"{place}: {cause}" if place else cause) from None


class Options(Model):
    """How documents become candidates, and how those are scored."""

    language: LanguageCode | None = None
    text_column: Strings = ()
    split: Annotated[str, AfterValidator(_regex)] | None = None
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    strict: bool = False
    dedupe: bool = False
    keep_other_languages: bool = False

    tagger: NameOrPath | None = None
    filters: NameOrPath = "default"
    stopwords: ExistingFile | None = None
    max_words: Annotated[int, Field(ge=1, le=12)] | None = None

    min_words: PositiveInt = 1
    min_frequency: PositiveInt | None = None
    exclude: ExistingFile | None = None

    context: Literal["inside", "around"] = "inside"
    context_words: ExistingFile | None = None
    context_terms: PositiveInt | None = None
    merge: Literal["sum", "max", "mean"] = "sum"
    reference: Annotated[str, BeforeValidator(_absolute_source)] | None = None
    graph_terms: Annotated[int, Field(ge=1, le=100_000)] = 1000
    graph_threshold: Annotated[float, Field(gt=0, le=1)] = 0.6

    target: LanguageCode | None = None
    target_source: Annotated[str, BeforeValidator(_absolute_source)] | None = None

    @property
    def language_code(self) -> str:
        """The language to work in. `language` stays None when the user named none."""
        return self.language or "en"

    def refuse_others(self, used: Collection[str], job: str) -> None:
        """Raise an error if the user changed a setting that the job does not use."""
        for name, field in Options.model_fields.items():
            if name not in used and getattr(self, name) != field.default:
                raise ValueError(f"{name} has no effect on {job}; leave it out")

    @model_validator(mode="after")
    def _lengths_agree(self) -> Self:
        longest = self.max_words or USUAL_WORDS
        if self.min_words > longest:
            raise ValueError(
                f"min_words ({self.min_words}) is above max_words ({longest}); "
                "lower the one or raise the other"
            )
        return self

    @model_validator(mode="after")
    def _target_is_usable(self) -> Self:
        if self.target is None:
            if self.target_source:
                raise ValueError("target_source needs its language; add target, such as de")
        elif self.target not in ALL_NAMES:
            raise ValueError(f"target: choose from {', '.join(ALL_NAMES)}, not {self.target!r}")
        elif self.target == self.language_code:
            raise ValueError(
                f"the source and the target are both {ALL_NAMES[self.target]}; "
                "give the source's language with --language"
            )
        return self
