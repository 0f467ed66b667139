"""The settings of `termloom collocations`."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from termloom.config.options import READING, Options, Strings, Top
from termloom.methods.collocations import find_collocation_metric

SHARED_SETTINGS = (*READING, "tagger", "stopwords", "min_frequency")
_TEXT_SETTINGS = ("text_column", "split", "dedupe", "keep_other_languages")

Direction = Literal["left", "right", "both"]
CollocationMetricName = Annotated[
    str, AfterValidator(lambda name: find_collocation_metric(name).name)
]


def script_regex(script: str) -> str:
    """Matches a word whose letters are all of the script, or of any of several: "Han,Hiragana"."""
    letters = "".join(rf"\p{{scx={name.strip()}}}" for name in script.split(","))
    return rf"^[{letters}][{letters}\p{{M}}'.-]*$"


def tag_pairs(pattern: str) -> list[str]:
    """The pairs of tags that a pattern such as "ADJ|NOUN NOUN" or "VERB *" stands for."""
    from termloom.text.tags import UPOS

    names = {tag: [tag] for tag in UPOS} | {"NOUN": ["NOUN", "PROPN"], "*": list(UPOS)}
    sides = [side.split("|") for side in re.split(r"[\s+]+", pattern.strip().upper())]
    if len(sides) != 2 or not names.keys() >= {*sides[0], *sides[1]}:
        raise ValueError(
            f'{pattern!r} is not two tags, such as "ADJ NOUN"; use {", ".join(UPOS)}, | and *'
        )
    first, second = ([tag for name in side for tag in names[name]] for side in sides)
    return [f"{left} {right}" for left in first for right in second]


def _valid_script(script: str) -> str:
    import polars as pl

    try:
        if re.fullmatch(r"[A-Za-z_, ]+", script):
            pl.Series([""]).str.contains(script_regex(script))
            return script
    except pl.exceptions.PolarsError:
        pass
    raise ValueError(f"{script!r} is not a Unicode script; give one such as Han, Latin or Cyrillic")


def _valid_patterns(patterns: tuple[str, ...]) -> tuple[str, ...]:
    for pattern in patterns:
        tag_pairs(pattern)
    return patterns


class PairOptions(Options):
    """Adds the filters of pairs, which a corpus file may set too."""

    script: Annotated[str, AfterValidator(_valid_script)] | None = None
    pattern: Annotated[Strings, AfterValidator(_valid_patterns)] = ()


class CollocationOptions(PairOptions):
    metric: CollocationMetricName = "log_dice"
    top: Top = "all"
    word: str | None = None
    direction: Direction = "both"
    ngrams: bool = False
    engine: Literal["local", "spark"] = "local"

    @property
    def favours_rare(self) -> bool:
        """Whether to hide rare pairs that would rank first. A look-up of a word must show them."""
        return find_collocation_metric(self.metric).favours_rare and self.word is None

    @model_validator(mode="after")
    def _all_apply(self) -> Self:
        if self.direction != "both" and self.word is None:
            raise ValueError("a direction needs a word to start from; give the word too")
        if self.word is not None and not self.word.strip():
            raise ValueError("word: it is empty; give a word or a phrase")
        if self.ngrams and self.word and len(self.word.split()) > 1:
            raise ValueError(
                f"word: n-gram counts have no phrases such as {self.word!r}; give one word"
            )
        if self.top == "auto":
            raise ValueError("top: collocations have no automatic cut-off; give a number or all")
        if self.ngrams:
            used = [name for name in SHARED_SETTINGS if name not in _TEXT_SETTINGS]
            self.refuse_others(used, "n-gram counts")
        self.refuse_others(SHARED_SETTINGS, "collocations")
        return self
