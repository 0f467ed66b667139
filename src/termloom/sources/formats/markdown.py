"""Markdown, as it reads when rendered: no syntax, link targets, front matter or fenced code."""

from collections.abc import Iterator

import pyromark
from pyromark import Options

from termloom.sources.decoding import decode
from termloom.sources.formats.html import parse_page, visible_text
from termloom.sources.records import Content, Record

_SYNTAX = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_GFM
)
_NOT_PROSE = "pre > code, .footnote-reference, .footnote-definition-label"


def read(content: Content) -> Iterator[Record]:
    source = "\n".join(decode(content).replace("\r\r\n", "\n").splitlines())
    page = parse_page(pyromark.html(source, options=_SYNTAX))
    skipped = {node.mem_id for node in page.css(_NOT_PROSE)}
    yield Record(visible_text(page, skipped, keep_lines=True))
