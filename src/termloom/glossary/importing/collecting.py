"""Gathering what a file says of one entry, whatever the file's format."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import get_args

from termloom.glossary import TERM_CHARACTERS, tidy
from termloom.glossary.importing.records import (
    UNKNOWN_LANGUAGE,
    FileEntry,
    FilePartOfSpeech,
    FileStatus,
    FileVariant,
    FoundText,
)
from termloom.sources.columns import fold

_NOUN_NAMES = ("propernoun", "nounphrase", "nom", "nomen", "substantiv", "sustantivo")


@dataclass(frozen=True)
class Reading:
    """What a reader is asked for, and where it reports what it leaves out."""

    language: str
    target: str | None = None  # of translations whose language the file does not name
    terms_only: bool = False  # for a word list, whose other fields may hold anything
    skipped: list[str] = field(default_factory=list)


@dataclass
class EntryParts:
    place: str
    id: str | None = None
    status: FileStatus | None = None
    variants: list[FileVariant] = field(default_factory=list)
    definitions: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)
    part_of_speech: str = ""
    default_subject: str = ""
    definition_source: str = ""
    has_record: bool = False  # of what was found: see `as_found`
    deleted: list[FileVariant] = field(default_factory=list)
    found_definition: FoundText | None = None
    definition_deleted: bool = False

    def entry(self, language: str) -> FileEntry:
        variants = sorted(_distinct(self.variants), key=lambda found: found.language != language)
        usages = {variant.usage for variant in variants if variant.language == language}
        definitions = {
            code: text for code, texts in self.definitions.items() if (text := _joined(texts, "\n"))
        }
        status = self.status or ("rejected" if usages == {"deprecated"} else None)
        if self.has_record:  # every such row was written with a status, so a blank undoes it
            status = status or "undecided"
        texts = definitions or self.notes or self.subjects or self.part_of_speech
        edited = self.deleted or self.definition_deleted or not all(v.found for v in variants)
        untouched = self.has_record and status == "undecided" and not (texts or edited)
        return FileEntry(
            self.place,
            variants,
            id=self.id or None,
            status=status,
            definition=definitions.pop(language, None) or definitions.pop(UNKNOWN_LANGUAGE, None),
            other_definitions=definitions,
            note=_joined(self.notes, "\n"),
            subject=_joined(self.subjects, "; "),
            part_of_speech=_part_of_speech(self.part_of_speech),
            default_subject=self.default_subject or None,
            definition_source=self.definition_source[:TERM_CHARACTERS] or None,
            deleted=self.deleted,
            found_definition=self.found_definition,
            definition_deleted=self.definition_deleted,
            untouched=untouched,
        )


def _distinct(variants: Iterable[FileVariant]) -> list[FileVariant]:
    """A spelling that is listed twice keeps its first place, and all that is said of it."""
    found: dict[tuple[str, str], FileVariant] = {}
    for variant in variants:
        if text := tidy(variant.text):
            first = found.get((text, variant.language), variant)
            found[text, variant.language] = replace(
                first,
                text=text,
                usage="deprecated"
                if variant.usage == "deprecated"
                else first.usage or variant.usage,
                acronym=variant.acronym if first.acronym is None else first.acronym,
                found=first.found and variant.found,
            )
    return list(found.values())


def _joined(texts: Iterable[str], separator: str) -> str | None:
    return separator.join(dict.fromkeys(filter(None, texts))) or None


def _part_of_speech(text: str) -> FilePartOfSpeech | None:
    if not (given := fold(text)):
        return None
    kinds: tuple[FilePartOfSpeech, ...] = get_args(FilePartOfSpeech)
    abbreviated = (kind for kind in kinds if kind.startswith(given))
    return "noun" if given in _NOUN_NAMES else next(abbreviated, "other")
