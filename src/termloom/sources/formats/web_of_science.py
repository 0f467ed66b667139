"""Web of Science's plain-text and tab-delimited exports: a title and an abstract for each entry."""

import re
from collections.abc import Iterator

from termloom.sources.bibliographic.abstracts import abstract_record
from termloom.sources.bibliographic.tagged import (
    tagged_entries,
    web_of_science_columns,
    with_plain_line_ends,
)
from termloom.sources.decoding import decode
from termloom.sources.records import Content, Record, UnreadableError

_START = re.compile(r"^PT \w", re.MULTILINE)
_FIELD = re.compile(r"^(TI|AB|UT|DI) (.*(?:\n[ \t]+.*)*)", re.MULTILINE)


def read(content: Content) -> Iterator[Record]:
    text = with_plain_line_ends(decode(content))
    if _START.search(text):
        for entry in tagged_entries(text, _START, _FIELD, content.share):
            name = entry.first("UT", "DI")
            yield abstract_record(entry.first("TI"), entry.first("AB"), name, entry.row, entry.line)
    else:
        yield from _rows(text, content)


def _rows(text: str, content: Content) -> Iterator[Record]:
    """Cells are never quoted, and a title may well begin with a quotation mark."""
    tags: list[str] = []
    row = 0
    for number, line in enumerate(text.split("\n"), 1):
        cells = line.split("\t")
        if len(cells[0]) == 2 and web_of_science_columns(cells):
            tags = [name.strip().upper() for name in cells]
        elif tags and line.strip():
            row += 1
            if content.share.has(row):
                fields = dict(zip(tags, cells, strict=False))
                title, abstract = fields.get("TI", ""), fields.get("AB", "")
                yield abstract_record(title, abstract, fields.get("UT"), row, number)
    if not tags:
        raise UnreadableError("it has no Web of Science records; export them as a plain text file")
