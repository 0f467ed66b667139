"""A glossary's entries, as reviewers shape them and exports show them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from termloom.methods.terms.contexts import Context

Usage = Literal["preferred", "admitted", "deprecated"]
Verdict = Literal["accepted", "rejected", "undecided"]
Status = Literal["accepted", "rejected", "undecided", "conflict"]
PartOfSpeech = Literal["noun", "adjective", "verb", "adverb", "other"]

TERM_CHARACTERS = 300
TEXT_CHARACTERS = 5_000
MAX_FORMS = 500


@dataclass(frozen=True)
class Form:
    text: str
    usage: Usage = "admitted"
    acronym: bool = False
    key: str | None = None  # of the ranked term that it was seen in


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    by: str
    at: datetime
    term: str  # the headword at the time, which tells the sides of a conflict apart


@dataclass(frozen=True)
class Entry:
    id: str
    forms: list[Form]  # the first is the headword
    decisions: list[Decision] = field(default_factory=list)
    definition: str = ""
    note: str = ""
    subject: str = ""
    part_of_speech: str = ""
    # Spellings that were split off, and so must not come back with the next run.
    parted: list[str] = field(default_factory=list)
    # The forms that it was itself split from. A ranked term that holds both sides stays theirs.
    origin: list[Form] = field(default_factory=list)

    @property
    def headword(self) -> str:
        return self.forms[0].text

    @property
    def status(self) -> Status:
        return status_of(decision.verdict for decision in self.decisions)


@dataclass(frozen=True)
class Article:
    """An entry with what the corpus says of it."""

    entry: Entry
    status: Status = "undecided"
    rank: int | None = None
    frequency: int = 0
    examples: list[Context] = field(default_factory=list)

    @property
    def forms(self) -> list[Form]:
        """As a termbase must show them: no spelling of a rejected term is to be used."""
        if self.status != "rejected":
            return self.entry.forms
        return [replace(form, usage="deprecated") for form in self.entry.forms]


@dataclass(frozen=True)
class Heading:
    title: str
    language: str
    subject: str = ""  # for entries that name none


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def status_of(statuses: Iterable[Status]) -> Status:
    given = set(statuses) - {"undecided"}
    return "conflict" if len(given) > 1 else next(iter(given), "undecided")


def distinct(forms: Iterable[Form]) -> list[Form]:
    """The first form of each spelling."""
    found: dict[str, Form] = {}
    for form in forms:
        found.setdefault(form.text, form)
    return list(found.values())
