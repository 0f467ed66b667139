"""Glossaries as rows: sheets, CSV, JSON Lines, or one term a line."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from termloom.glossary import Form, Usage, Verdict, tidy
from termloom.glossary.importing.entries import VERDICT_OF, Imported, checked_entry
from termloom.sources.columns import fold
from termloom.sources.decoding import decode
from termloom.sources.formats import xlsx
from termloom.sources.header_detection import HEADER_ROWS
from termloom.sources.records import Content, UnreadableError

HEADERS = {
    "term": "term terms headword preferredterm preflabel sourceterm terme término benennung",
    "status": "status decision reviewstatus accepted",
    "variants": "variants variant synonyms synonym altlabel",
    "acronyms": "acronyms acronym abbreviations abbreviation",
    "preferred": "preferred",
    "deprecated": "deprecated forbidden",
    "definition": "definition definitions description meaning définition definitie definición",
    "note": "note notes comment comments",
    "subject": "subjectfield subject domain",
    "part_of_speech": "partofspeech pos",
}


def from_workbook(content: Content, default: Verdict) -> Iterator[Imported]:
    sheets = [
        list(enumerate(table.iter_rows(), 1)) for table in xlsx.filled_sheets(content).values()
    ]
    headed = [rows for rows in sheets if _header(rows, content)]
    for rows in headed or sheets:
        yield from from_table(rows, content, default)


def from_json_lines(content: Content, default: Verdict) -> Iterator[Imported]:
    try:
        rows = [json.loads(line) for line in decode(content).split("\n") if line.strip()]
        names = list(dict.fromkeys(name for row in rows for name in row))
        cells = [[_cell(row.get(name)) for name in names] for row in rows]
    except (ValueError, TypeError, AttributeError):
        raise UnreadableError("a line is not a JSON object; correct it") from None
    # The header is row 0, which the first object follows.
    return from_table(list(enumerate([names, *cells])), content, default)


def _cell(value: Any) -> str:
    return "" if value is None else ";".join(value) if isinstance(value, list) else str(value)


def _header(rows: Sequence[Any], content: Content) -> tuple[int, dict[str, int]] | None:
    """The line of the header, and the column of each field."""
    wanted = {field: names.split() for field, names in HEADERS.items()}
    wanted["term"] = list(content.options.text_column)
    filled = [(line, row) for line, row in rows[:1000] if any(map(str.strip, row))][:HEADER_ROWS]
    # In a plain list, a "term" further down is a term.
    wide = [(line, row) for line, row in filled if sum(map(bool, row)) > 1]
    for line, row in wide or filled[: 1 if content.name.lower().endswith(".txt") else 2]:
        labels = list(map(fold, row))
        columns = {
            field: labels.index(label)
            for field, names in wanted.items()
            for label in reversed(names)
            if label in labels
        }
        if "term" in columns:
            return line, columns
    return None


def from_table(rows: Sequence[Any], content: Content, default: Verdict) -> Iterator[Imported]:
    found = _header(rows, content)
    if found is None:
        used = {place for _, row in rows for place, cell in enumerate(row) if cell.strip()}
        if len(used) > 1:
            raise UnreadableError("no column is headed `term`; give the terms' column that name")
        found = 0, {"term": min(used, default=0)}
    header, columns = found
    for line, row in rows:
        # An export puts ' before a cell that a spreadsheet would run.
        cells = {
            field: re.sub(r"^'(?=[=+@-])", "", row[place].strip()) if place < len(row) else ""
            for field, place in columns.items()
        }
        if line <= header or not any(cells.values()) or cells["term"].startswith("# "):
            continue
        status = fold(cells.get("status", ""))
        if status and status not in VERDICT_OF:
            raise UnreadableError(
                f"row {line} has the status {cells['status'][:40]!r}; "
                "write accepted, rejected or undecided"
            )
        yield checked_entry(f"row {line}", _forms(cells), cells), VERDICT_OF.get(status, default)


def _forms(cells: dict[str, str]) -> list[Form]:
    variants, acronyms, preferred, deprecated = (
        list(filter(None, map(tidy, re.split(r"[;|\n]", cells.get(field, "")))))
        for field in ("variants", "acronyms", "preferred", "deprecated")
    )
    usage: dict[str, Usage] = dict.fromkeys(preferred, "preferred")
    usage.update(dict.fromkeys(deprecated, "deprecated"))
    others = (
        Form(text, usage.get(text, "admitted"), text in acronyms)
        for text in (*acronyms, *variants, *usage)
    )
    return [Form(tidy(cells["term"]), "preferred"), *others]
