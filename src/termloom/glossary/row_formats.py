"""Rows as text and as spreadsheets."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from typing import IO, TYPE_CHECKING

import polars as pl
import polars.selectors as cs

from termloom.errors import TermloomError

if TYPE_CHECKING:
    from termloom.glossary.workbooks import Layout

XLSX_ROWS = 1_048_575
_CHUNK_ROWS, _CHUNKS_AHEAD = 5_000, 20


def check_fit(rows: pl.DataFrame, format: str) -> None:
    if format == "xlsx" and len(rows) > XLSX_ROWS:
        raise TermloomError(f"{len(rows):,} rows do not fit a sheet; use --top or --format csv")


def with_translation_columns(rows: pl.DataFrame) -> pl.DataFrame:
    """Replace the nested `translations` with columns that a table on screen can hold."""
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
    if format == "xlsx":
        write_xlsx(rows, file)
    elif format == "table":
        file.write(as_table(rows).encode())
    else:
        file.writelines(_chunks(rows, format))


def _chunks(rows: pl.DataFrame, format: str) -> Iterator[memoryview]:
    offsets = range(0, max(1, len(rows)), _CHUNK_ROWS)
    # Polars would use one core. Only a few chunks are made ahead, so that they take little memory.
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        for first in range(0, len(offsets), _CHUNKS_AHEAD):
            ahead = offsets[first : first + _CHUNKS_AHEAD]
            yield from pool.map(partial(_chunk, rows, format), ahead)


def _chunk(rows: pl.DataFrame, format: str, offset: int) -> memoryview:
    chunk, buffer = rows.slice(offset, _CHUNK_ROWS), BytesIO()
    if format == "jsonl":
        chunk.write_ndjson(buffer)
    else:
        # A spreadsheet would run a cell that starts like a formula.
        cells = _flat(chunk).with_columns(cs.string().str.replace(r"^([=+@\t\r-])", "'$1"))
        separator = {"csv": ",", "tsv": "\t"}[format]
        cells.write_csv(buffer, separator=separator, include_header=not offset)
    return buffer.getbuffer()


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


def write_xlsx(rows: pl.DataFrame, file: IO[bytes], layout: "Layout | None" = None) -> None:
    from termloom.glossary.workbooks import Layout, write_workbook

    check_fit(rows, "xlsx")
    write_workbook(_flat(rows), file, layout or Layout())


def _flat(rows: pl.DataFrame) -> pl.DataFrame:
    joined = cs.list().list.join("; ")
    return rows.with_columns(pl.when(joined != "").then(joined).name.keep())
