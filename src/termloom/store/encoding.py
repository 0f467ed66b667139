"""Encoding a table as BSON a column at a time. bsonspec.org gives the format.

PyMongo encodes Python objects, and making one for each cell takes longer than MongoDB takes to
store and index the row.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from operator import add
from typing import Any

import numpy as np
import polars as pl
from bson.raw_bson import RawBSONDocument

from termloom.engines.binary_cells import cut_cells, edges_of, join_cells

_DOUBLE, _STRING, _DOCUMENT, _ARRAY, _BINARY = b"\x01", b"\x02", b"\x03", b"\x04", b"\x05"
_BOOLEAN, _NULL, _INT32, _INT64 = b"\x08", b"\x0a", b"\x10", b"\x12"
_END = b"\x00"  # of a name, a string or a document
_GENERIC_BINARY = b"\x00"
_EMPTY_DOCUMENT_BYTES = 5

# A part of each row's bytes: the same for all rows, a number for each, or bytes for each.
Piece = bytes | np.ndarray | pl.Series


def encode_rows(rows: pl.DataFrame) -> list[RawBSONDocument]:
    return list(map(RawBSONDocument, _joined(_fields(rows), len(rows)).to_list()))


def _fields(rows: pl.DataFrame) -> list[Piece]:
    elements = (piece for column in rows for piece in _element(column.name.encode(), column))
    return _document(list(elements))


def _document(elements: list[Piece]) -> list[Piece]:
    size = _EMPTY_DOCUMENT_BYTES + sum(map(_size, elements))
    return [np.asarray(size, "<i4").reshape(-1, 1).view(np.uint8), *elements, _END]


def _size(piece: Piece) -> int | np.ndarray:
    if isinstance(piece, pl.Series):
        return piece.bin.size().fill_null(0).to_numpy()
    return len(piece) if isinstance(piece, bytes) else piece.shape[1]


def _element(name: Piece, values: pl.Series) -> list[Piece]:
    """Each value after its type and its name."""
    kind, encoded = _values(values)
    pieces = [kind, name, _END, *encoded]
    if not values.has_nulls():
        return pieces
    present, absent = (_joined(each, len(values)) for each in (pieces, [_NULL, name, _END]))
    return [present.zip_with(values.is_not_null(), absent)]


def _values(values: pl.Series) -> tuple[bytes, list[Piece]]:
    """The column's BSON type, and its encoded values. Those of its nulls mean nothing."""
    kind = values.dtype
    if kind == pl.String:
        size = values.str.len_bytes() + len(_END)
        return _STRING, [_numbers(size, "<i4"), values.cast(pl.Binary), _END]
    if kind == pl.Binary:
        return _BINARY, [_numbers(values.bin.size(), "<i4"), _GENERIC_BINARY, values]
    if kind == pl.Struct:
        return _DOCUMENT, _fields(values.struct.unnest())
    if kind == pl.List:
        return _ARRAY, _document([_items(values)])
    if kind == pl.Boolean:
        return _BOOLEAN, [_numbers(values.cast(pl.UInt8), "u1")]
    if kind.is_float():
        return _DOUBLE, [_numbers(values, "<f8")]
    if kind.is_integer():
        small = values.cast(pl.Int64).is_between(-(2**31), 2**31 - 1).all()
        return (_INT32, [_numbers(values, "<i4")]) if small else (_INT64, [_numbers(values, "<i8")])
    raise TypeError(f"the column {values.name} has the type {kind}, which cannot be stored")


def _items(lists: pl.Series) -> pl.Series:
    """The elements of each list. An array is a document whose names are 0, 1, 2 and so on."""
    counts = lists.list.len().fill_null(0).to_numpy().astype(np.int64)
    edges = edges_of(counts)
    names = pl.Series(np.arange(edges[-1]) - np.repeat(edges[:-1], counts)).cast(pl.String)
    values = lists.explode(empty_as_null=False, keep_nulls=False)
    items = _joined(_element(names.cast(pl.Binary), values), len(values))
    return cut_cells(join_cells(items), edges_of(items.bin.size())[edges])


def _numbers(values: pl.Series, layout: str) -> np.ndarray:
    """A row of bytes for each value."""
    return values.fill_null(0).to_numpy().astype(layout)[:, None].view(np.uint8)


def _joined(pieces: Sequence[Piece], rows: int) -> pl.Series:
    """Each row's pieces as one value."""
    columns: list[pl.Series] = []
    for varies, group in groupby(pieces, lambda piece: isinstance(piece, pl.Series)):
        neighbours: list[Any] = list(group)
        columns += neighbours if varies else [_side_by_side(neighbours, rows)]
    # Adding in pairs copies each byte a few times. Adding in a line would copy it for each column.
    while len(columns) > 1:
        columns = [reduce(add, columns[at : at + 2]) for at in range(0, len(columns), 2)]
    return columns[0]


def _side_by_side(pieces: Sequence[bytes | np.ndarray], rows: int) -> pl.Series:
    """Pieces of a fixed width, which NumPy joins in one step."""
    arrays = (np.frombuffer(p, np.uint8) if isinstance(p, bytes) else p for p in pieces)
    table = np.hstack([np.broadcast_to(array, (rows, array.shape[-1])) for array in arrays])
    return pl.Series(table).cast(pl.List(pl.UInt8)).cast(pl.Binary)
