"""MEDLINE records, as PubMed and reference managers export them (.nbib)."""

import re
from collections.abc import Iterator
from itertools import pairwise

from termloom.sources.bibliographic.abstracts import abstract_record
from termloom.sources.bibliographic.tagged import tagged_entries, with_plain_line_ends
from termloom.sources.decoding import decode
from termloom.sources.formats.pubmed_xml import Wording, in_language
from termloom.sources.records import Content, Record, UnreadableError

_START = re.compile(r"^PMID *[-–—] ", re.MULTILINE)
_FIELD = re.compile(r"^(PMID|TI|BTI|TT|AB|OABL?|LA) *[-–—] (.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def read(content: Content) -> Iterator[Record]:
    text = with_plain_line_ends(decode(content))
    if text.strip() and not _START.search(text):
        raise UnreadableError("it has no PMID line, so is not MEDLINE; export it as PubMed format")
    for entry in tagged_entries(text, _START, _FIELD, content.share):
        others = [
            (language if following == "OABL" else "eng", abstract.removeprefix("Publisher: "))
            for (tag, abstract), (following, language) in pairwise([*entry.fields, ("", "")])
            if tag == "OAB"
        ]
        wording = Wording(
            entry.first("TI", "BTI"),
            entry.first("AB"),
            entry.first("TT"),
            entry.values("LA"),
            others,
        )
        title, abstract = in_language(wording, content.options.language_code, " ")
        yield abstract_record(title, abstract, entry.first("PMID"), entry.row, entry.line)
