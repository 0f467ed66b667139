"""Workbooks, CSV, JSON Lines and plain lists, as rows of cells."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from zipfile import BadZipFile

from termloom.config.options import Options
from termloom.glossary.importing.collecting import Reading
from termloom.glossary.importing.headers import Header, Row, find_header, read_heading
from termloom.glossary.importing.pair_lists import from_pairs
from termloom.glossary.importing.records import FileEntry
from termloom.glossary.importing.tables import ListCell, filled_columns, list_header, read_table
from termloom.sources.decoding import decode
from termloom.sources.formats import delimited
from termloom.sources.header_detection import HEADER_ROWS
from termloom.sources.records import Content, UnreadableError

_NO_HEADER = "no column is headed `term`; give the terms' column that name"


def from_workbook(content: Content, reading: Reading) -> Iterator[FileEntry]:
    from fastexcel import FastExcelError

    from termloom.sources.formats import xlsx

    try:
        tables = xlsx.filled_sheets(content)
    except (BadZipFile, FastExcelError):
        raise UnreadableError("it is damaged or not a workbook; save it again") from None
    sheets = {name: _unescaped(enumerate(table.iter_rows(), 1)) for name, table in tables.items()}
    headers = {name: find_header(rows, reading) for name, rows in sheets.items()}
    for name, rows in sheets.items():
        # Beside a glossary, such a sheet may as well hold notes, which must not become entries.
        if any(headers.values()) and not headers[name]:
            reading.skipped.append(f"sheet {name!r}: {_NO_HEADER}")
            continue
        header = headers[name] or _only_column(rows)
        yield from read_table(rows, header, reading, name if len(sheets) > 1 else None)


def from_delimited(content: Content, reading: Reading) -> Iterator[FileEntry]:
    text = decode(content)
    # The separator is the one that brings out a heading of terms.
    top = "\n".join(re.findall(r"[^\r\n]*\w[^\r\n]*", text[:20_000])[:HEADER_ROWS])
    cells = {cell.strip('" ') for cell in re.split(f"[\n{delimited.SEPARATORS}]", top)}
    headings = [cell for cell in cells if read_heading(0, cell).field == "term"]
    rows, separator = delimited.numbered_rows(
        replace(content, options=Options(text_column=tuple(headings)))
    )
    table = _unescaped(rows)
    tabbed = not content.name.lower().endswith(".csv") and "\t" in text
    header = find_header(table, reading, optional=tabbed and separator == "\t")
    if header is None and tabbed and not reading.terms_only:
        if any("\t" in line.strip() for line in text.splitlines()):
            return from_pairs(text, reading)
    elif header is None and tabbed:
        # As OmegaT keeps a glossary: it has no header, and the source term comes first.
        if separator != "\t":  # the commas in its notes can outnumber the tabs
            table = [(line, row.split("\t")) for line, row in enumerate(text.splitlines(), 1)]
        table = [(line, row) for line, row in table if not "".join(row).startswith("#")]
        worded = (p for p in filled_columns(table) if _has_words(table, p))
        header = list_header(next(worded, 0))
    return read_table(table, header or _only_column(table), reading)


def from_lines(content: Content, reading: Reading) -> Iterator[FileEntry]:
    rows = _unescaped(enumerate(([line] for line in decode(content).splitlines()), 1))
    header = find_header(rows, reading, optional=True)
    return read_table(rows, header or list_header(0), reading)


def from_json_lines(content: Content, reading: Reading) -> Iterator[FileEntry]:
    objects = {}
    for line, text in enumerate(decode(content).split("\n"), 1):
        if text.strip():
            try:
                objects[line] = {name: _cell(value) for name, value in json.loads(text).items()}
            except (ValueError, AttributeError):
                raise UnreadableError(f"line {line} is not a JSON object; correct it") from None
    names = list(dict.fromkeys(name for fields in objects.values() for name in fields))
    rows = [(line, [fields.get(name, "") for name in names]) for line, fields in objects.items()]
    header = find_header([(0, names)], reading)
    return read_table(rows, header or _only_column(rows), reading)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ListCell([_cell(item) for item in value])
    if isinstance(value, dict):  # a definition, with where it was found
        return _cell(value.get("text", json.dumps(value, ensure_ascii=False)))
    return "" if value is None else str(value).strip()


def _unescaped(rows: Iterator[Row]) -> list[Row]:
    """An export puts ' before a cell that a spreadsheet would run."""
    escaped = ("'=", "'+", "'@", "'-")
    return [
        (line, [cell[1:] if cell.startswith(escaped) else cell for cell in map(str.strip, row)])
        for line, row in rows
    ]


def _has_words(rows: list[Row], place: int) -> bool:
    return any(letter.isalpha() for _, row in rows for letter in "".join(row[place : place + 1]))


def _only_column(rows: Sequence[Row]) -> Header:
    used = filled_columns([(line, row) for line, row in rows if not "".join(row).startswith("# ")])
    if len(used) > 1:
        raise UnreadableError(_NO_HEADER)
    return list_header(used[0] if used else 0)
