"""The glossary: its entries, the rules of review, and termbase files.

Nothing here needs a database. A rule takes a `snapshot.Glossary` and returns a `changes.Outcome`,
which the store records. This module holds the words and limits that they all share.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Usage = Literal["preferred", "admitted", "deprecated"]
Verdict = Literal["accepted", "rejected", "undecided"]
Status = Literal["accepted", "rejected", "undecided", "conflict"]
PartOfSpeech = Literal["noun", "adjective", "verb", "adverb", "other"]

TERM_CHARACTERS = 300
TEXT_CHARACTERS = 5_000
MAX_VARIANTS = 500

# XML 1.0 cannot hold these, even escaped.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LETTERS = re.compile(r"[^\W\d_]+")
_SYMBOL_LETTERS = 4


@dataclass(frozen=True)
class Heading:
    """What an exported file says about itself."""

    title: str
    language: str
    subject: str = ""  # for entries that name none
    target: str | None = None  # the language that comes second

    @property
    def chosen_subject(self) -> str:
        """The default subject, if the user gave one. Otherwise that is the corpus's name."""
        return "" if self.subject == self.title else self.subject


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def plain(text: str) -> str:
    """Without the differences that writing a file and reading it back can cause."""
    return tidy(NOT_XML.sub(" ", text))


def status_of(statuses: Iterable[Status]) -> Status:
    given = set(statuses) - {"undecided"}
    return "conflict" if len(given) > 1 else next(iter(given), "undecided")


def fold_case(text: str) -> str:
    """Drop the capitals that a sentence or heading could have caused. Symbols keep theirs."""

    def folded(match: re.Match[str]) -> str:
        word = match[0]
        is_symbol = len(word) <= _SYMBOL_LETTERS and not (word.istitle() or word.isupper())
        return word if is_symbol else word.lower()

    return text if len(text) <= 2 or text.islower() else _LETTERS.sub(folded, text)


def differ_by_capitals(one: str, other: str) -> bool:
    """True for "MW" and "mW", which are two terms. False for "gearbox" and "Gearbox"."""
    return one.lower() == other.lower() and fold_case(one) != fold_case(other)
