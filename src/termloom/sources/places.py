"""The columns `markup`, `pages` and `lines`: making them from markers, and looking things up."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import polars as pl

from termloom.sources.markup import BLOCK, CLOSE, DIGITS, LINE, OPEN, PAGE
from termloom.sources.tables import DOCUMENTS

# The columns that hold offsets into `text`.
OFFSET_COLUMNS = ("markup", "pages", "lines", "blocks")
_NO_PLACES = [pl.Series(name, [None], DOCUMENTS[name]) for name in OFFSET_COLUMNS]


class Place(NamedTuple):
    page: int | None
    line: int | None


def place_of(passage: Mapping[str, Any], offset: int) -> Place:
    """Where a character of a passage stands in its file. `passage` is a row of DOCUMENTS."""
    return Place(page_of(passage, offset), _number_at(passage["lines"], offset, passage["line"]))


def page_of(passage: Mapping[str, Any], offset: int) -> int | None:
    pages = passage["pages"]
    # A title comes before the first marker.
    return _number_at(pages, offset, pages[0]["number"]) if pages else None


def _number_at(
    changes: Sequence[Mapping[str, int]] | None, offset: int, before_first: int | None
) -> int | None:
    passed = bisect_right(changes or [], offset, key=itemgetter("start"))
    return changes[passed - 1]["number"] if changes and passed else before_first


def with_places(documents: pl.DataFrame, markers: pl.DataFrame) -> pl.DataFrame:
    """Add the OFFSET_COLUMNS. The markers' offsets are into `text`."""
    if markers.is_empty():
        return documents.hstack([null.new_from_index(0, len(documents)) for null in _NO_PLACES])
    label, kind = pl.col("label"), pl.col("kind")
    digits = label.str.slice(1).str.replace_many(list(DIGITS.values()), list(DIGITS))
    markers = markers.with_columns(
        kind=label.str.head(1),
        number=digits.cast(pl.Int32, strict=False),
        length=documents["text"].str.len_chars().gather(markers["row"]),
    ).filter(pl.col("number").is_not_null() | (kind == ""))
    tables = {
        "markup": _spans(markers.filter(kind.is_in([OPEN, CLOSE]))),
        "blocks": _changes(markers.filter(kind == BLOCK)),
        "pages": _changes(markers.filter(kind == PAGE)),
        "lines": _changes(_counted(markers.filter(kind.is_in([LINE, ""])), documents["line"])),
    }
    documents = documents.with_columns(place=pl.int_range(pl.len()))
    for name, table in tables.items():
        lists = table.group_by(place="row").agg(pl.struct(pl.exclude("row", "place")).alias(name))
        lists = lists.cast({name: DOCUMENTS[name]})
        documents = documents.join(lists, "place", "left", maintain_order="left")
    return documents.drop("place")


def _counted(markers: pl.DataFrame, first_lines: pl.Series) -> pl.DataFrame:
    """Number each line break, from the last stated line or else from its record's first."""
    row, stated = pl.col("row"), pl.col("number")
    first = pl.lit(first_lines.gather(markers["row"])).fill_null(1)
    known = pl.coalesce(stated, pl.when(row.ne_missing(row.shift())).then(first + 1))
    index = pl.int_range(pl.len())
    return markers.with_columns(number=(known - index).forward_fill() + index)


def _changes(markers: pl.DataFrame) -> pl.DataFrame:
    """Keep the last of the markers at each offset. The others start blank lines or pages."""
    row, start = pl.col("row"), pl.col("start")
    is_last = row.ne_missing(row.shift(-1)) | start.ne_missing(start.shift(-1))
    return markers.filter(is_last, start < pl.col("length")).select("row", "start", "number")


def _spans(markers: pl.DataFrame) -> pl.DataFrame:
    """The outermost marks of each kind. A marker that has lost its partner is passed over."""
    opens, same = pl.col("kind") == OPEN, ("row", "number")
    balance = pl.when(opens).then(1).otherwise(-1).cum_sum()
    depth = (balance - balance.cum_min().clip(upper_bound=0)).over(same)
    return (
        markers.filter(depth == opens.cast(pl.Int32))
        .with_columns(end=pl.when(~opens).then("end").shift(-1).over(same))
        .filter(opens, pl.col("start") < pl.col("end"))
        .select("row", "start", "end", kind="number")
        .sort("row", "start", "kind")
    )


def cut_places(document: pl.DataFrame, spans: Sequence[tuple[int, int]]) -> list[pl.Series]:
    """The OFFSET_COLUMNS for the passages of one document, each with offsets of its own."""
    columns = []
    for name in OFFSET_COLUMNS:
        whole = document[name].item()
        cut = _cut_markup if name == "markup" else _cut_changes
        parts = [None if whole is None else cut(whole.struct.unnest(), *span) for span in spans]
        lists = [None if part is None or part.is_empty() else part.to_struct() for part in parts]
        columns.append(pl.Series(name, lists, DOCUMENTS[name]))
    return columns


def _cut_markup(markup: pl.DataFrame, start: int, end: int) -> pl.DataFrame:
    inside = markup.filter(pl.col("start") < end, pl.col("end") > start)
    return inside.with_columns(pl.col("start", "end").clip(start, end) - start)


def _cut_changes(changes: pl.DataFrame, start: int, end: int) -> pl.DataFrame:
    first = max(changes["start"].search_sorted(start, "right") - 1, 0)
    inside = changes[first : changes["start"].search_sorted(end)]
    return inside.with_columns(pl.col("start").clip(start) - start)
