"""Parsing HTML in a time that grows no faster than the page."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

from termloom.text.languages import word_set

INLINE = word_set(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q "
    "math mjx-container rb rp rt ruby s samp script small span strike strong sub sup time "
    "tt u var wbr"
)
# The parser keeps no positions, so a block's line is written into its start tag.
LINE_ATTRIBUTE = "data-source-line"
_BLOCK_START = re.compile(r"<(?:p|li|d[dt]|t[dh]|h[1-6]|div|pre|body)(?=[\s>])", re.IGNORECASE)

# The parser's time grows with the square of the depth, which matters only in a page of many tags.
MOST_NESTED, _FEW_TAGS = 256, 2_000
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*+)[^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)
# These need no end tag, so their start tags say nothing about the depth.
_SELF_ENDING = word_set(
    "a area base br col colgroup dd dt embed hr img input li link meta optgroup option p param "
    "rp rt source tbody td tfoot th thead tr track wbr"
)


def parse_page(markup: str) -> LexborHTMLParser:
    """An element inside `MOST_NESTED` others of its name loses its tags, but keeps its text."""
    depths: Counter[str] = Counter()

    def limited(tag: re.Match[str]) -> str:
        name = (tag[3] or "").lower()
        if not name or name in _SELF_ENDING or (tag[0].endswith("/>") and depths["svg"]):
            return tag[0]
        depth = depths[name] if tag[2] else depths[name] + 1
        depths[name] = max(0, depth - 1) if tag[2] else depth
        if depth <= MOST_NESTED:
            return tag[0]
        return "" if name in INLINE or ":" in name else "<hr>"

    return LexborHTMLParser(_TAG.sub(limited, markup) if markup.count("<") > _FEW_TAGS else markup)


def with_line_numbers(markup: str, first: int = 1) -> str:
    line, counted = first, 0

    def numbered(tag: re.Match[str]) -> str:
        nonlocal line, counted
        line, counted = line + markup.count("\n", counted, tag.end()), tag.end()
        return f'{tag[0]} {LINE_ATTRIBUTE}="{line}"'

    return _BLOCK_START.sub(numbered, markup)
