"""Glossaries with no header: a term, its translation and perhaps a comment, divided by tabs."""

import re
from collections.abc import Iterator

from termloom.glossary.importing.collecting import EntryParts, Reading
from termloom.glossary.importing.records import FileEntry, FileVariant
from termloom.glossary.importing.statuses import read_mark
from termloom.glossary.pairs import DEFINITION, NOT_CONFIRMED, UNDECIDED
from termloom.sources.records import UnreadableError

_COMMENT = re.compile(
    rf"({re.escape(UNDECIDED)})? ?({re.escape(NOT_CONFIRMED)})? ?({DEFINITION})?(.*)", re.DOTALL
)


def from_pairs(text: str, reading: Reading) -> Iterator[FileEntry]:
    rows = {
        number: [*map(_unquoted, line.split("\t")), ""]
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
        if line.strip() and not line.startswith("#")
    }
    if not reading.target:
        raise UnreadableError(
            "no column is headed `term`, and the corpus has no target language; add a first line "
            f"that names the columns, such as `{reading.language}`, the other language and `note`"
        )
    if all(read_mark(row[1]) for row in rows.values() if row[1]):
        raise UnreadableError("no column is headed `term`; add a first line that names the columns")
    for number, (term, translation, *comments) in rows.items():
        parts = EntryParts(f"row {number}")
        comment = _COMMENT.findall(" ".join(comments).strip())[0]
        undecided, unconfirmed, is_definition, about = comment
        parts.status = "undecided" if undecided else None
        (parts.definitions[reading.language] if is_definition else parts.notes).append(about)
        parts.variants = [
            FileVariant(term, reading.language),
            FileVariant(translation, reading.target, found=bool(unconfirmed) or None),
        ]
        yield parts.entry(reading.language)


def _unquoted(cell: str) -> str:
    """The format has no quoting, but a spreadsheet that saves it adds some."""
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell
