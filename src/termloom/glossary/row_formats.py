"""Rows as text and as spreadsheets."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO

import polars as pl
import polars.selectors as cs

from termloom.errors import TermloomError

XLSX_ROWS = 1_048_575
_CHUNK_ROWS = 100_000
# A sheet's columns fit their first rows, up to this many characters.
_WIDTH_ROWS, _WIDEST = 1_000, 60


def check_fit(rows: pl.DataFrame, format: str) -> None:
    if format == "xlsx" and len(rows) > XLSX_ROWS:
        raise TermloomError(f"{len(rows):,} rows do not fit a sheet; use --top or --format csv")


def with_translation_columns(rows: pl.DataFrame) -> pl.DataFrame:
    """Replace the nested `translations` with columns that a table or a spreadsheet can hold."""
    best = pl.col("translations").list.first().struct
    others = pl.col("translations").list.slice(1).list.eval(pl.element().struct["headword"])
    return rows.select(
        pl.exclude("translations", "inconsistent"),
        translation=best["headword"],
        translation_score=best["score"],
        other_translations=others,
        inconsistent="inconsistent",
    )


def write_rows(rows: pl.DataFrame, format: str, file: IO[bytes]) -> None:
    check_fit(rows, format)
    if format == "xlsx":
        write_xlsx(rows, file)
    elif format == "table":
        file.write(as_table(rows).encode())
    else:
        file.writelines(_chunks(rows, format))


def _chunks(rows: pl.DataFrame, format: str) -> Iterator[memoryview]:
    for offset in range(0, max(1, len(rows)), _CHUNK_ROWS):
        chunk, buffer = rows.slice(offset, _CHUNK_ROWS), BytesIO()
        if format == "jsonl":
            chunk.write_ndjson(buffer)
        else:
            # A spreadsheet would run a cell that starts like a formula.
            cells = _flat(chunk).with_columns(cs.string().str.replace(r"^([=+@\t\r-])", "'$1"))
            separator = {"csv": ",", "tsv": "\t"}[format]
            cells.write_csv(buffer, separator=separator, include_header=not offset)
        yield buffer.getbuffer()


def as_table(rows: pl.DataFrame) -> str:
    """Aligned columns, numbers to the right."""
    cells = _flat(rows).with_columns(
        cs.float().cast(pl.Decimal(scale=3)),
        cs.string().str.replace_all(r"\p{Cc}", " "),
    )
    columns = []
    for column in cells:
        text = pl.concat([pl.Series([column.name]), column.cast(pl.String).fill_null("")])
        pad = text.str.pad_start if column.dtype.is_numeric() else text.str.pad_end
        columns.append(pad(max(text.str.len_chars())))
    lines = pl.select(pl.concat_str(columns, separator="  ").str.strip_chars_end())
    return "\n".join(lines.to_series()) + "\n"


def write_xlsx(rows: pl.DataFrame, file: IO[bytes]) -> None:
    from xlsxwriter.exceptions import FileCreateError

    # XlsxWriter wraps a disk's error in its own, and later writes again to the file that failed.
    packed = BytesIO()
    try:
        _write_sheet(rows, packed)
    except FileCreateError as error:
        raise error.args[0] from None
    file.write(packed.getbuffer())


def _write_sheet(rows: pl.DataFrame, file: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    # XlsxWriter would take such a text for its own markup.
    cells = _flat(rows).with_columns(cs.string().str.replace(r"(?s)^(<r>.*</r>)$", "$1 "))
    widths = cells.head(_WIDTH_ROWS).select(pl.all().cast(pl.String).str.len_chars().max()).row(0)
    # Polars' own writer holds every cell in memory, and takes half as long again.
    with Workbook(file, {"constant_memory": True}) as workbook:
        sheet, decimals = workbook.add_worksheet(), workbook.add_format({"num_format": "0.000"})
        writers = []
        for place, ((name, kind), width) in enumerate(
            zip(cells.schema.items(), widths, strict=True)
        ):
            width = min(max(len(name), 0 if kind.is_float() else width or 0), _WIDEST) + 4
            sheet.set_column(place, place, width, decimals if kind.is_float() else None)
            other = sheet.write_boolean if kind == pl.Boolean else sheet.write_string
            writers.append(sheet.write_number if kind.is_numeric() else other)
        sheet.write_row(0, 0, cells.columns, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, cells.height, cells.width - 1)
        for number, row in enumerate(cells.iter_rows(), 1):
            for place, value in enumerate(row):
                if value is not None:
                    writers[place](number, place, value)


def _flat(rows: pl.DataFrame) -> pl.DataFrame:
    joined = cs.list().list.join("; ")
    return rows.with_columns(pl.when(joined != "").then(joined).name.keep())
