"""What a glossary file says, and no more: a field is None where the file is silent."""

from dataclasses import dataclass, field
from typing import Literal

FileStatus = Literal["accepted", "rejected", "undecided"]
FileUsage = Literal["preferred", "admitted", "deprecated"]
FilePartOfSpeech = Literal["noun", "adjective", "verb", "adverb", "other"]

UNKNOWN_LANGUAGE = "und"  # the ISO 639 code for an undetermined language


@dataclass(frozen=True)
class FileVariant:
    text: str
    language: str
    usage: FileUsage | None = None
    acronym: bool | None = None
    found: bool | None = None  # true if it was only found in a text, and nobody has chosen it


@dataclass(frozen=True)
class FoundText:
    """A definition that was found in a text, and that nobody has adopted."""

    text: str
    place: str


@dataclass(frozen=True)
class FileEntry:
    place: str  # for messages: "row 4", "row 4 of sheet 'Pumps'" or "entry 4"
    # The corpus's language comes first, and each language starts with its headword.
    variants: list[FileVariant]
    id: str | None = None
    status: FileStatus | None = None
    definition: str | None = None  # in the corpus's language
    other_definitions: dict[str, str] = field(default_factory=dict)  # by language
    note: str | None = None
    subject: str | None = None
    part_of_speech: FilePartOfSpeech | None = None
    default_subject: str | None = None  # what Termloom's export wrote where an entry had none
    definition_source: str | None = None
    # Only Termloom's own tables can say the rest: see `as_found`.
    deleted: list[FileVariant] = field(default_factory=list)
    found_definition: FoundText | None = None
    definition_deleted: bool = False
    untouched: bool = False  # it holds nothing but what was found, and is undecided


@dataclass(frozen=True)
class GlossaryFile:
    entries: list[FileEntry]
    skipped: list[str]  # each part of the file that was not read, with the reason
