"""RIS, the export of reference managers and databases: a title and an abstract for each entry."""

import re
from collections.abc import Iterator

from termloom.sources.bibliographic.abstracts import abstract_record
from termloom.sources.bibliographic.tagged import tagged_entries, with_plain_line_ends
from termloom.sources.decoding import decode
from termloom.sources.records import Content, Record, UnreadableError

_START = re.compile(r"^ *TY[ \t]{1,3}[-–—]", re.MULTILINE)
# A value runs on to the next tag, over blank lines too. "CT - a scan" in a text is no tag.
_FIELD = re.compile(
    r"^ *(TI|T1|CT|BT|AB|N2|ID|DO|AN)[ \t]{1,3}[-–—] ?"
    r"(.*(?:\n(?! *[A-Z][A-Z\d](?:[ \t]{2,3}|\t)[-–—]).*)*)",
    re.MULTILINE,
)
# Some editors and mail programs make one space of the two after a tag.
_NARROW_TAG = re.compile(r"^( *[A-Z][A-Z\d]) (?=[-–—])", re.MULTILINE)


def read(content: Content) -> Iterator[Record]:
    text = with_plain_line_ends(decode(content))
    first = _START.search(text)
    if not first and text.strip():
        raise UnreadableError("it has no TY line, so is not RIS; export it again as RIS")
    if first and _NARROW_TAG.match(first[0]):
        text = _NARROW_TAG.sub(r"\1  ", text)
    for entry in tagged_entries(text, _START, _FIELD, content.share):
        # Some databases give the abstract under both tags.
        abstract = " ".join(entry.values("AB", "N2"))
        title, name = entry.first("TI", "T1", "CT", "BT"), entry.first("DO", "AN", "ID")
        yield abstract_record(title, abstract, name.partition("\n")[0], entry.row, entry.line)
