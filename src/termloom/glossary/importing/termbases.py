"""Termbases in XML: TBX of 2008 or 2019, TBX-Min, and MultiTerm's own format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element, ParseError

from termloom.glossary import tidy
from termloom.glossary.entries import ADAPTED_FROM
from termloom.glossary.found_definitions import FOUND_IN_TEXT, is_unadopted
from termloom.glossary.importing.collecting import EntryParts, Reading
from termloom.glossary.importing.records import UNKNOWN_LANGUAGE, FileEntry, FileVariant
from termloom.glossary.importing.statuses import Mark, read_flag, read_mark
from termloom.glossary.tbx import DEFAULT_SUBJECT, STATUS_NOTE, UNCONFIRMED_NOTE
from termloom.sources.columns import fold
from termloom.sources.decoding import decode
from termloom.sources.elements import events, local_name
from termloom.sources.records import Content, UnreadableError
from termloom.text.language_names import language_code

# All these formats have three levels, under different names.
_ENTRIES = ("conceptEntry", "termEntry", "entry", "conceptGrp")
_LANGUAGES = ("langSec", "langSet", "langGroup", "languageGrp")
_TERMS = ("termSec", "tig", "ntig", "termGroup", "termGrp")
# The folded names of the data categories that are read.
_CATEGORIES = {
    "term": "term",
    "id": "concept",
    "status": "administrativestatus normativeauthorization usagestatus termstatus status",
    "forbidden": "forbidden",
    "type": "termtype",
    "definition": "definition",
    "note": "note notes comment",
    "subject": "subjectfield subject domain",
    "part_of_speech": "partofspeech",
}
_FIELDS = {name: field for field, names in _CATEGORIES.items() for name in names.split()}
_ACRONYM_TYPES = ("acronym", "abbreviation", "initialism")
_HEADWORD_ORDER = {"preferred": 0, None: 1, "admitted": 1, "deprecated": 2}
_OWN_EXPORT = "<p>Exported by Termloom</p>"


@dataclass(frozen=True)
class _Value:
    field: str
    text: str
    language: str | None
    source: str = ""  # of a definition


@dataclass(frozen=True)
class _Term:
    variant: FileVariant
    values: list[_Value]


def from_termbase(content: Content, reading: Reading) -> Iterator[FileEntry]:
    text = decode(content)
    # Termloom never wraps a text, so in its own files every line break was typed by someone.
    wrapped = _OWN_EXPORT not in text[:2_000]
    number, root, default_subject = 0, None, None
    try:
        for starts, name, element in events(text):
            root = element if root is None else root
            if not starts and name == "p" and (element.text or "").startswith(DEFAULT_SUBJECT):
                default_subject = (element.text or "").removeprefix(DEFAULT_SUBJECT)
            if not starts and name in _ENTRIES:
                number += 1
                entry = _entry(element, f"entry {number}", _language(root), wrapped, reading)
                yield replace(entry, default_subject=default_subject)
                element.clear()
    except (ParseError, RecursionError):
        raise UnreadableError("it is damaged or not XML; save it again") from None


def _entry(
    element: Element, place: str, file_language: str | None, wrapped: bool, reading: Reading
) -> FileEntry:
    parts, terms = EntryParts(place, element.get("id")), []
    general = list(_values(element, _language(element), wrapped))
    specific: list[_Value] = []
    for section in _children(element, _LANGUAGES):
        language = _language(section) or reading.language
        specific += _values(section, language, wrapped)
        for term in _children(section, _TERMS):
            values = list(_values(term, language, wrapped))
            terms.append(_Term(_variant(values, language), values))
    # An export of an undecided entry starts with its headword, and gives that no usage.
    is_own = any(map(_own_status, _texts(general, "note")))
    if not (is_own and terms and terms[0].variant.usage is None):
        terms.sort(key=lambda term: _HEADWORD_ORDER[term.variant.usage])
    parts.variants = [term.variant for term in terms]
    if not reading.terms_only:
        # Tools declare a file's language carelessly, so it counts only where terms bear it out.
        borne_out = any(variant.language == file_language for variant in parts.variants)
        values = [*general, *specific, *(value for term in terms for value in term.values)]
        _read_texts(values, parts, file_language if borne_out else None, reading)
        own = [term for term in terms if term.variant.language == reading.language]
        _read_status(general, own, parts, reading)
    return parts.entry(reading.language)


def _variant(values: list[_Value], language: str) -> FileVariant:
    marks = [mark for text in _texts(values, "status") if (mark := read_mark(text))]
    usage = next((mark.usage for mark in marks if mark.usage), None)
    rejected = any(mark.status == "rejected" for mark in marks)
    if rejected or any(map(read_flag, _texts(values, "forbidden"))):
        usage = "deprecated"
    types = [fold(text) for text in _texts(values, "type")]
    acronym = any(kind in _ACRONYM_TYPES for kind in types) if types else None
    # Whoever gives such a translation a usage in another tool confirms it, though the note stays.
    found = UNCONFIRMED_NOTE in _texts(values, "note") and usage in (None, "deprecated")
    text = next(iter(_texts(values, "term")), "")
    return FileVariant(text, language, usage, acronym, found or None)


def _read_texts(
    values: list[_Value], parts: EntryParts, file_language: str | None, reading: Reading
) -> None:
    for value in values:
        if value.field == "definition":
            language = value.language or file_language or UNKNOWN_LANGUAGE
            parts.definitions[language].append(value.text)
            if language in (reading.language, UNKNOWN_LANGUAGE):
                parts.definition_source = parts.definition_source or value.source
        elif value.field == "id":
            parts.id = value.text
        elif value.language not in (None, reading.language):
            if value.field in ("note", "subject") and value.text != UNCONFIRMED_NOTE:
                reading.skipped.append(
                    f"{value.field}s in {value.language}: "
                    "only terms and definitions are read in other languages"
                )
        elif value.field == "note" and not _own_status(value.text):
            parts.notes.append(value.text)
        elif value.field == "subject":
            parts.subjects.append(value.text)
        elif value.field == "part_of_speech":
            parts.part_of_speech = parts.part_of_speech or value.text


def _read_status(
    general: list[_Value], terms: list[_Term], parts: EntryParts, reading: Reading
) -> None:
    exported = next(filter(None, map(_own_status, _texts(general, "note"))), None)
    if exported:
        parts.status = exported.status
        if exported.status == "rejected":
            # An export marks every variant of a rejected entry, whatever its own usage is.
            parts.variants = [replace(variant, usage=None) for variant in parts.variants]
        return
    of_entry = _texts(general, "status")
    for text in of_entry or (_texts(terms[0].values, "status") if terms else []):
        mark = read_mark(text)
        if mark is None:
            parts.status = "undecided"
            reading.skipped.append(f"the status {text[:40]!r}: its entries are left undecided")
        elif of_entry or mark.usage is None:  # a term's usage is no decision about its entry
            parts.status = parts.status or mark.status


def _own_status(note: str) -> Mark | None:
    return read_mark(note.removeprefix(STATUS_NOTE)) if note.startswith(STATUS_NOTE) else None


def _texts(values: list[_Value], field: str) -> list[str]:
    return [value.text for value in values if value.field == field]


def _children(element: Element, names: tuple[str, ...]) -> list[Element]:
    return [child for child in element if local_name(child) in names]


def _values(element: Element, language: str | None, wrapped: bool) -> Iterator[_Value]:
    """What one level says itself, without the levels below it."""
    below = () if local_name(element) in _TERMS else (*_LANGUAGES, *_TERMS)
    for child in element:
        name = local_name(child)
        # A category is an element's type (DCA, MultiTerm), its name (DCT), or a note's key (Min).
        key, value = _children(child, ("noteKey",)), _children(child, ("noteValue",))
        category = (key[0].text if key else child.get("type")) or ""
        if field := _FIELDS.get(fold(category)) or _FIELDS.get(fold(name)):
            text = "".join((value[0] if value else child).itertext()).strip()
            source = _source(element) if field == "definition" else ""
            if text and not is_unadopted(text, source, child.get("id", "")):
                text = _unwrapped(text) if wrapped else text
                source = source.replace(FOUND_IN_TEXT, ADAPTED_FROM)
                yield _Value(field, text, _language(child) or language, source)
        elif name not in below:
            yield from _values(child, _language(child) or language, wrapped)


def _source(group: Element) -> str:
    """The source that stands beside a definition in its `descripGrp`."""
    beside = group if local_name(group) == "descripGrp" else ()
    sources = (child for child in beside if (child.get("type") or local_name(child)) == "source")
    return next((tidy("".join(source.itertext())) for source in sources), "")


def _unwrapped(text: str) -> str:
    """An indented line continues the one before it, unless an empty line stands between."""

    def joined(space: re.Match[str]) -> str:
        if "\n" not in space[0] or space[0].endswith("\n"):
            return space[0]
        return " " if space[0].count("\n") == 1 else "\n"

    return re.sub(r"\s+", joined, text)


def _language(element: Element) -> str | None:
    names = [element.get("{http://www.w3.org/XML/1998/namespace}lang"), element.get("lang")]
    for label in _children(element, ("language",)):  # MultiTerm has an element for it
        names += [label.get("lang"), label.get("type")]
    given = [name for name in names if name]
    known = (language_code(name) or language_code(name.partition("-")[0]) for name in given)
    return next(filter(None, known), given[0].lower() if given else None)
