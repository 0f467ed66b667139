"""Gettext catalogues (PO and POT). Comments, contexts and obsolete entries are no text."""

import re
from collections.abc import Iterator
from itertools import zip_longest

import polib

from termloom.sources.bilingual.placeholders import usual_accelerator
from termloom.sources.bilingual.side_language import UNDETERMINED
from termloom.sources.bilingual.units import Unit, side_code, unit_records
from termloom.sources.decoding import decode
from termloom.sources.records import Content, Record, UnreadableError

# polib would take these for line ends, even inside a string.
_SEPARATORS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
# Of the comments only the flags matter, and polib refuses some of the others.
_COMMENT = re.compile(r"(?m)^#(?![,~]).*|^#~\|.*")
_CREDITS = re.compile(r"translator[-_]credits|Your (?:names|emails)")


def read(content: Content) -> Iterator[Record]:
    text = re.sub(r"\r+\n?", "\n", _SEPARATORS.sub(" ", decode(content)))
    try:
        # The last line keeps polib from taking a file of one line for a path to open.
        catalogue = polib.pofile(_COMMENT.sub("", text) + "\n\n")
    except OSError as error:
        line = re.search(r"line \d+", str(error))
        raise UnreadableError(
            f"it is not valid PO at {line[0] if line else 'some line'}; mend it there"
        ) from None
    entries = [e for e in catalogue if not e.obsolete and not _CREDITS.fullmatch(e.msgid)]
    header = {name.lower(): value for name, value in catalogue.metadata.items()}
    marker = header.get("x-accelerator-marker") or usual_accelerator(e.msgid for e in entries)
    source, target = _languages(
        header, any(e.msgstr or any(e.msgstr_plural.values()) for e in entries)
    )
    lines = text.split("\n")
    units = (
        Unit(_sides(source, original, target, translation), None, _line(entry, lines), entry.fuzzy)
        for entry in entries
        for original, translation in _forms(
            entry, entry.fuzzy and target in (source, content.options.language_code)
        )
    )
    yield from unit_records(units, content, marker)


def _languages(header: dict[str, str], is_translated: bool) -> tuple[str, str | None]:
    """Message ids are English by custom, but need not be in a template or an English catalogue."""
    source = header.get("x-source-language")
    target = side_code(header.get("language") or header.get("x-poedit-language"))
    if not is_translated:
        return side_code(source), None
    return side_code(source or (UNDETERMINED if target == "en" else "en")), target


def _sides(source: str, original: str, target: str | None, translation: str) -> dict[str, str]:
    if target is None:
        return {source: original}
    # An English catalogue's ids are often keys such as "menu.open", and its text is in msgstr.
    if target == source or (target == "en" and translation and " " not in original):
        return {target: translation or original}
    return {source: original, target: translation}


def _forms(entry: polib.POEntry, hidden: bool) -> Iterator[tuple[str, str]]:
    """The singular and the plural, each with its translation.

    No user sees a fuzzy translation, so it is `hidden` when its words would be counted.
    """
    if not entry.msgid_plural:
        yield entry.msgid, "" if hidden else entry.msgstr
        return
    forms = [] if hidden else [text for _, text in sorted(entry.msgstr_plural.items())]
    yield from zip_longest([entry.msgid, entry.msgid_plural], forms, fillvalue="")


def _line(entry: polib.POEntry, lines: list[str]) -> int:
    """The line of an entry's msgid, where polib gives that of its first comment."""
    places = range(max(entry.linenum - 1, 0), len(lines))
    return next((place + 1 for place in places if lines[place].lstrip().startswith("msgid")), 1)
