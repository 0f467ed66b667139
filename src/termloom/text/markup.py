"""Markup left in plain text, as in a table exported from a web application."""

import re
from html import unescape

import polars as pl

from termloom.text.markers import LEAD, MARKER

_ATTRIBUTES = rf"(?:[\s{LEAD}]+[\w:-]+=[^<>]*)?[\s{LEAD}]*/?>"
_INLINE = rf"</?(?:jats:)?(?:a|b|i|u|em|strong|span|font|sub|sup|inf|italic|bold){_ATTRIBUTES}"
# "<omitted>" marks a cut in an excerpt: the words on either side were never neighbours.
_BLOCK = rf"</?(?:jats:)?(?:p|div|br|h[1-6]|ul|ol|li|table|tr|td|th|sec|title|omitted){_ATTRIBUTES}"
_ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,8}|#[0-9]{2,6}|#x[0-9A-Fa-f]{2,5});"
MARKUP = f"{_INLINE}|{_BLOCK}|{_ENTITY}"
_TAG_WITH_MARKERS = re.compile(f"(?=<[^<>{LEAD}]*{LEAD})(?:{_INLINE}|{_BLOCK})")


def without_markup(texts: pl.Series) -> pl.Series:
    bare = pl.Series([_TAG_WITH_MARKERS.sub(_markers_first, text) for text in texts])
    bare = bare.str.replace_all(_INLINE, "").str.replace_all(_BLOCK, "\n\n")
    # On its own, `unescape` would also take "&not" out of "this&nothing".
    return pl.Series([re.sub(_ENTITY, lambda entity: unescape(entity[0]), text) for text in bare])


def _markers_first(tag: re.Match[str]) -> str:
    """A tag may run over a line break, which must still be counted."""
    return "".join(MARKER.findall(tag[0])) + MARKER.sub("", tag[0])
