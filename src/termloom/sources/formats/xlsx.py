"""Excel workbooks. Each sheet is a table."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import accumulate, pairwise
from zipfile import ZipFile

import fastexcel
import polars as pl

from termloom.sources import formats, limits
from termloom.sources.archives import open_zip, read_member
from termloom.sources.columns import SAMPLE_ROWS
from termloom.sources.header_detection import aligned_by_content, grid_records, named_header
from termloom.sources.records import Content, Record, UnreadableError

_FILLED_CELL = re.compile(rb'(<(?:\w+:)?c [^>]*?\br=")([A-Z]+)(\d+)("[^>]*(?<!/)>)')
_UNPLACED_CELL = re.compile(rb'<(?:\w+:)?c(?![^>]*\br=")[\s>]')
# In a sparse sheet, a run of empty rows or columns is cut down to this many.
_WIDEST_GAP = 10


def filled_sheets(content: Content) -> dict[str, pl.DataFrame]:
    is_xls = formats.extension(content.name) == "xls" and not content.data.startswith(b"PK")
    book = fastexcel.read_excel(content.data if is_xls else _compact_workbook(content))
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
    if len(sheets) > 1:
        unheaded = (name for name in sheets if name not in headed and heads[name])
        headed |= {name for name in unheaded if _is_aligned(heads[name], content)}
    for name, table in sheets.items():
        if headed and name not in headed:  # most likely notes about the other sheets
            fault = "unlike other sheets, it has no known column; name one with --text-column"
            yield Record(fault=fault, member=name)
            continue
        records = formats.catching_faults(
            grid_records(enumerate(table.iter_rows(), 1), content), "Excel"
        )
        yield from (r._replace(member=name) for r in records) if len(sheets) > 1 else records
    if not sheets:
        yield Record()


def _is_aligned(rows: Sequence[Sequence[str]], content: Content) -> bool:
    try:
        return aligned_by_content(rows, content) is not None
    except UnreadableError:  # it has no side in our language, which reading the sheet will say
        return True


def _compact_workbook(content: Content) -> bytes:
    """The parser allots memory for the whole rectangle around a sheet's values, so values that
    lie far from the others are moved closer first."""
    archive = open_zip(content)
    changed = {
        member: sheet
        for member in archive.infolist()
        if "worksheets/" in member.filename
        and (sheet := _compact_sheet(read_member(archive, member)))
    }
    if not changed:
        return content.data
    data = BytesIO()
    with ZipFile(data, "w") as copy:
        for member in archive.infolist():
            copy.writestr(member.filename, changed.get(member) or read_member(archive, member))
    return data.getvalue()


def _compact_sheet(sheet: bytes) -> bytes | None:
    """None if the sheet can be read as it is."""
    letters, digits, cells = set(), set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        letters.add(cell[2])
        digits.add(cell[3])
        cells += 1
    columns = {name: _column_number(name) for name in letters}
    rows = {name: int(name) for name in digits}

    def fits() -> bool:
        area = max(columns.values(), default=0) * max(rows.values(), default=0)
        return area <= min(limits.SHEET_CELLS, max(limits.FREE_CELLS, limits.SPARSENESS * cells))

    if fits():
        return None
    # A cell with no address follows the one before it, and would not move with the others.
    if not _UNPLACED_CELL.search(sheet):
        columns, rows = _without_gaps(columns), _without_gaps(rows)
    if not fits():
        raise UnreadableError(
            "a sheet's values are spread over too many cells; "
            "delete stray cells far from the table, or save it as CSV"
        )
    from xlsxwriter.utility import xl_col_to_name

    names = {old: xl_col_to_name(number - 1).encode() for old, number in columns.items()}
    return _FILLED_CELL.sub(lambda c: b"%s%s%d%s" % (c[1], names[c[2]], rows[c[3]], c[4]), sheet)


def _without_gaps(numbers: dict[bytes, int]) -> dict[bytes, int]:
    used = sorted(set(numbers.values()))
    steps = (min(after - before, _WIDEST_GAP + 1) for before, after in pairwise([0, *used]))
    moved = dict(zip(used, accumulate(steps), strict=True))
    return {name: moved[number] for name, number in numbers.items()}


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
