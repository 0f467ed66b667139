"""What a reader is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from termloom.config.options import Options

OWN_OUTPUT = "Termloom wrote it, so it is no document; keep results outside the corpus's folder"


class UnreadableError(Exception):
    """Why a file is set aside: the cause, then the remedy."""


class UnitState(StrEnum):
    """How far the translation of a unit in a bilingual file has come."""

    TRANSLATED = "translated"
    FUZZY = "fuzzy"  # a draft or a near match, which nobody has confirmed
    UNTRANSLATED = "untranslated"


class Record(NamedTuple):
    """One document as it stands in its file, or a `fault` that stands in for it."""

    text: str = ""  # may hold the markers of markup.py
    title: str = ""
    id: str | None = None
    row: int | None = None  # its place in a file of many; for a fault, the line
    category: str | None = None
    tags: str | None = None  # comes with text that is already normalised
    fault: str | None = None
    member: str | None = None  # its file's path inside an archive
    clause: str | None = None  # its number, where `split` cut one text into several
    version: int | None = None  # in PubMed XML only, where `id` is the PMID
    deleted: bool = False  # this is no document, but PubMed's notice that one is deleted
    line: int | None = None  # the line of the file, or the row of the sheet, where it starts
    verbatim: bool = False  # each line break in `text` is one of the file's, so lines are counted
    # A unit of a bilingual file has the side in the corpus's language as its `text`.
    translations: Mapping[str, str] | None = None  # its other sides, by language code ("de")
    state: UnitState | None = None
    site: str | None = None  # for a web page, a name that the pages of one template share
    layout: str | None = None  # and its blocks that may be furniture: see web_pages/layout.py


@dataclass(frozen=True)
class Share:
    """One worker's part of a file that `count` workers read at once."""

    number: int = 0
    count: int = 1

    def has(self, row: int) -> bool:
        return row % self.count == self.number


@dataclass(frozen=True)
class Content:
    name: str
    data: bytes
    options: Options
    share: Share = Share()
    depth: int = 0  # the archives around it
    allowance: int | None = None  # inside an archive, the bytes that it may still unpack to
