"""Rows as an Excel workbook.

XlsxWriter lays the sheet out. It takes several microseconds for each cell, so the XML of the rows
is made by Polars, a column at a time, and put into the sheet in the place of a sample row.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

# The zip file's comment, which no spreadsheet keeps when it saves the workbook.
_SIGNATURE = b"Written by Termloom"
_SHEET = "xl/worksheets/sheet1.xml"
_SAMPLE_ROW = re.compile(r'<row r="2".*?</row>')
_LAST_ROW, _CELL_CHARACTERS = 1_048_575, 32_767  # Excel's limits
_CHUNK_ROWS = 20_000
_LINE_POINTS, _MOST_LINES = 15, 12
# A column fits its first rows, up to this many characters, and the filter's button.
_WIDTH_ROWS, _WIDEST, _BUTTON = 1_000, 60, 4
# Past this size a zip file needs its 64-bit form, which is asked for before writing.
_ZIP_BYTES, _MARKUP_BYTES = 2**31 - 1, 100
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}


@dataclass(frozen=True)
class Look:
    """How a column is shown."""

    width: int | None = None  # in characters; longer texts are wrapped
    hint: str = ""  # says what to fill in; a column that has one is marked as editable
    choices: Sequence[str] = ()  # for a drop-down
    hidden: bool = False


@dataclass(frozen=True)
class Layout:
    looks: Mapping[str, Look] = field(default_factory=dict)  # by the column's name
    frozen_columns: int = 0
    colours: Mapping[str, str] = field(default_factory=dict)  # of cells, by the choice made


def write_workbook(cells: pl.DataFrame, file: IO[bytes], layout: Layout) -> None:
    """`cells` holds only texts, numbers and booleans."""
    is_large = 2 * cells.estimated_size() + _MARKUP_BYTES * cells.height * cells.width > _ZIP_BYTES
    packed = BytesIO()  # a zip file that meets a full disk would fail again as it is closed
    with (
        ZipFile(_laid_out(cells, layout)) as empty,
        ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as full,
    ):
        full.comment = _SIGNATURE
        for name in empty.namelist():
            with full.open(name, "w", force_zip64=is_large) as member:
                content = empty.read(name)
                if name == _SHEET:
                    member.writelines(_filled(content.decode(), cells, layout))
                else:
                    member.write(content)
    file.write(packed.getbuffer())


def was_saved_again(workbook: bytes, heading: str) -> bool:
    """Whether this workbook has a cell with the `heading`, and another program saved it last."""
    if workbook.endswith(_SIGNATURE):
        return False
    try:
        with ZipFile(BytesIO(workbook)) as parts:
            return any(f">{heading}<".encode() in parts.read(name) for name in parts.namelist())
    except BadZipFile:
        return False


def _laid_out(cells: pl.DataFrame, layout: Layout) -> BytesIO:
    """A workbook with the header, and one empty row that shows each column's style."""
    lengths = cells.head(_WIDTH_ROWS).select(pl.all().cast(pl.String).str.len_chars().max()).row(0)
    with Workbook(file := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        colours = {
            choice: book.add_format({"bg_color": colour})
            for choice, colour in layout.colours.items()
        }
        for place, (name, kind) in enumerate(cells.schema.items()):
            look = layout.looks.get(name, Look())
            longest = 0 if kind.is_float() else min(lengths[place] or 0, _WIDEST)
            width = max(look.width or longest, len(name)) + _BUTTON
            style = book.add_format(_style(look, kind))
            sheet.set_column(place, place, width, style, {"hidden": look.hidden})
            shade = "#FFE699" if look.hint else "#E7E6E6"
            sheet.write_string(0, place, name, book.add_format({"bold": True, "bg_color": shade}))
            sheet.write_blank(1, place, None, style)
            if look.hint:
                hint = {"validate": "any", "input_message": look.hint}
                sheet.data_validation(0, place, 0, place, hint)
            body = 1, place, _LAST_ROW, place  # with the rows that someone may add
            if look.choices:
                sheet.data_validation(*body, {"validate": "list", "source": list(look.choices)})
            for choice in filter(colours.__contains__, look.choices):
                rule = {"type": "cell", "criteria": "==", "value": f'"{choice}"'}
                sheet.conditional_format(*body, {**rule, "format": colours[choice]})
        sheet.freeze_panes(1, layout.frozen_columns)
        sheet.autofilter(0, 0, cells.height, cells.width - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
    return file


def _style(look: Look, kind: pl.DataType) -> dict[str, Any]:
    style: dict[str, Any] = {"valign": "top", "text_wrap": look.width is not None}
    if kind.is_numeric() or kind == pl.Boolean:  # or it would touch the text to its right
        style |= {"align": "right", "indent": 1}
    if kind == pl.Boolean:  # LibreOffice would show 1 and 0
        return {**style, "num_format": '"TRUE";"TRUE";"FALSE"'}
    if look.hint:  # or else a typed "1-2" would turn into a date
        return {**style, "num_format": "@"}
    return {**style, "num_format": "0.000"} if kind.is_float() else style


def _filled(sheet: str, cells: pl.DataFrame, layout: Layout) -> Iterator[bytes]:
    before, after = _SAMPLE_ROW.split(sheet)
    styles = re.findall(r' s="(\d+)"', _SAMPLE_ROW.findall(sheet)[0])
    extent = f'<dimension ref="A1:{xl_col_to_name(cells.width - 1)}{cells.height + 1}"/>'
    yield re.sub("<dimension [^>]*>", extent, before).encode()
    number = pl.first()
    parts = [
        _cell(pl.nth(place + 1), kind, pl.format(f"{xl_col_to_name(place)}{{}}", number), style)
        for place, (kind, style) in enumerate(zip(cells.dtypes, styles, strict=True))
    ]
    height = _height(cells.columns, layout)
    row = pl.format('<row r="{}" ht="{}">{}</row>', number, height, pl.concat_str(parts))
    for chunk in cells.with_row_index("row number", 2).iter_slices(_CHUNK_ROWS):
        yield chunk.select(row.str.join()).item().encode()
    yield after.encode()


def _height(columns: Sequence[str], layout: Layout) -> pl.Expr:
    """An estimate, in points. Without one, LibreOffice does not fit a row to its wrapped texts."""
    lines = []
    for name in columns:
        if width := layout.looks.get(name, Look()).width:
            text = pl.col(name).str
            # A character of Chinese or Japanese takes three bytes, and the room of two letters.
            letters = (text.len_chars() + text.len_bytes()) // 2
            lines.append(1 + letters // width + text.count_matches("\n"))
    return _LINE_POINTS * pl.max_horizontal(pl.lit(1), *lines).clip(upper_bound=_MOST_LINES)


def _cell(value: pl.Expr, kind: pl.DataType, address: pl.Expr, style: str) -> pl.Expr:
    if kind == pl.Boolean:
        content, value = 't="b"><v>{}</v>', value.cast(pl.Int8)
    elif kind.is_numeric():
        content, value = "><v>{}</v>", pl.when(value.is_finite()).then(value)
    else:
        content = 't="inlineStr"><is><t xml:space="preserve">{}</t></is>'
        value = (
            value.cast(pl.String)
            .str.head(_CELL_CHARACTERS)
            .str.replace_all(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ")  # not in XML
            .str.replace_all(r"_x[0-9a-fA-F]{4}_", "_x005F$0")  # Excel's escape for a character
            .str.replace_many(_ESCAPES)
        )
    return pl.format(f'<c r="{{}}" s="{style}" {content}</c>', address, value).fill_null("")
