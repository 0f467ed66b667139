"""Exports in which each field starts with a tag, as in MEDLINE, RIS and Web of Science."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from termloom.sources.records import Share


@dataclass(frozen=True)
class TaggedEntry:
    row: int
    line: int  # where its abstract starts
    fields: list[tuple[str, str]]

    def values(self, *tags: str) -> list[str]:
        """The distinct values of the first of `tags` that has any."""
        for wanted in tags:
            if found := [value for tag, value in self.fields if tag == wanted and value.strip()]:
                return list(dict.fromkeys(found))
        return []

    def first(self, *tags: str) -> str:
        return next(iter(self.values(*tags)), "")


def web_of_science_columns(header: Iterable[str]) -> dict[str, str]:
    """Each field tag's column, or nothing for another table. Many tags are language codes too."""
    columns = {name.strip('" ').upper(): name for name in header}
    return columns if len(columns.keys() & {"PT", "AU", "TI", "SO", "AB", "UT"}) > 2 else {}


def with_plain_line_ends(text: str) -> str:
    """Exports that were joined end to end also have a byte order mark where each began."""
    return (re.sub(r"\r+\n?", "\n", text) if "\r" in text else text).replace("\ufeff", "")


def tagged_entries(
    text: str, start: re.Pattern[str], field: re.Pattern[str], share: Share
) -> Iterator[TaggedEntry]:
    """`start` matches an entry's first line, and `field` a tag and its value."""
    starts = [found.start() for found in start.finditer(text)]
    line, counted = 1, 0
    for row, (begin, end) in enumerate(zip(starts, [*starts[1:], len(text)], strict=False), 1):
        if share.has(row):
            fields = list(field.finditer(text, begin, end))
            place = next((found.start() for found in fields if found[1] in ("AB", "N2")), begin)
            line, counted = line + text.count("\n", counted, place), place
            yield TaggedEntry(row, line, [(found[1], found[2]) for found in fields])
