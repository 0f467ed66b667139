"""Excel workbooks. Each sheet is a table."""

import re
from collections.abc import Iterator

import fastexcel
import polars as pl

from termloom.sources import formats, limits
from termloom.sources.archives import open_zip, read_member
from termloom.sources.columns import SAMPLE_ROWS
from termloom.sources.header_detection import grid_records, named_header
from termloom.sources.records import Content, Record, UnreadableError

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def filled_sheets(content: Content) -> dict[str, pl.DataFrame]:
    if formats.extension(content.name) != "xls" or content.data.startswith(b"PK"):
        _check_sheets(content)
    book = fastexcel.read_excel(content.data)
    sheets = {
        name: book.load_sheet(name, header_row=None, dtypes="string").to_polars().fill_null("")
        for name in book.sheet_names
    }
    return {name: table for name, table in sheets.items() if table.height}


def read(content: Content) -> Iterator[Record]:
    sheets = filled_sheets(content)
    wanted = content.options.text_column
    heads = {
        name: list(filter(any, table.head(SAMPLE_ROWS).rows())) for name, table in sheets.items()
    }
    headed = {name for name, rows in heads.items() if named_header(rows, wanted) is not None}
    for name, table in sheets.items():
        if headed and name not in headed:  # most likely notes about the other sheets
            fault = "unlike other sheets, it has no known column; name one with --text-column"
            yield Record(fault=fault, member=name)
            continue
        records = formats.guarded(grid_records(enumerate(table.iter_rows(), 1), content), "Excel")
        yield from (r._replace(member=name) for r in records) if len(sheets) > 1 else records
    if not sheets:
        yield Record()


def _check_sheets(content: Content) -> None:
    """The parser allots memory for the whole rectangle around a sheet's values."""
    archive = open_zip(content)
    for member in archive.infolist():
        if "worksheets/" in member.filename:
            width = height = 0
            for cell in _FILLED_CELL.finditer(read_member(archive, member)):
                width, height = max(width, _column_number(cell[1])), max(height, int(cell[2]))
            if width * height > limits.SHEET_CELLS:
                raise UnreadableError(
                    f"a sheet spans over the limit of {limits.SHEET_CELLS:,} cells; "
                    "delete stray cells far from the table, or save it as CSV"
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
