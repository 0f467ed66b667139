"""CSV and TSV, with whatever separator they were saved."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from termloom.sources import limits
from termloom.sources.decoding import decode
from termloom.sources.header_detection import grid_records, named_header, usual_width
from termloom.sources.records import Content, Record

SEPARATORS = "\t;,|"
_SAMPLE_LINES = 200


def read(content: Content) -> Iterator[Record]:
    rows, separator = numbered_rows(content)
    yield from grid_records(rows, content, separator)


def numbered_rows(content: Content) -> tuple[Iterator[tuple[int, list[str]]], str]:
    """The rows, and the separator that they have."""
    csv.field_size_limit(limits.FILE_BYTES)
    lines = decode(content).encode().splitlines(keepends=True)
    if lines and (declared := re.fullmatch(rb'"?sep=(.)"?\s*', lines[0])):
        separator, lines[0] = declared[1].decode(), b""
    else:
        separator = max(SEPARATORS, key=lambda mark: _fitness(lines, mark, content))
    return _rows(lines, separator), separator


def _fitness(lines: Sequence[bytes], separator: str, content: Content) -> tuple[int, float, bool]:
    """A separator is right if it brings out a header, or else rows of one width."""
    rows = [row for _, row in islice(_rows(lines[:5_000], separator), _SAMPLE_LINES) if any(row)]
    place = named_header(rows, content.options.text_column)
    width = usual_width(rows)
    even = sum(len(row) >= width for row in rows) / len(rows) if width > 1 else 0
    # In prose a comma or semicolon has a space after it, and in a table seldom.
    prose = sum(cell.startswith(" ") for row in rows for cell in row[1:2]) > len(rows) / 2
    if place is not None:
        return min(len(rows[place]), 2), even if len(rows[place]) > 1 else 0, separator == ","
    return 0, 0 if prose else even, separator == "\t"


def _rows(lines: Sequence[bytes], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it starts on. A stray quote never swallows the rows after it."""
    start = 0
    while start < len(lines):
        first = start
        rest = (lines[place].decode() for place in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True)
        try:
            for row in reader:
                yield start + 1, row
                start = first + reader.line_num
            return
        except csv.Error:
            line = lines[start].decode().rstrip("\r\n")
            # Those who write TSV by hand or by script seldom quote at all.
            cells = (
                line.split("\t")
                if separator == "\t"
                else next(csv.reader([line], delimiter=separator))
            )
            yield start + 1, cells
            start += 1
