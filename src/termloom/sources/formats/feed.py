"""RSS and Atom feeds: a title and a text for each item. No link is followed."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import feedparser

from termloom.sources.formats import html
from termloom.sources.records import Content, Record, UnreadableError

_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")
_TAG = re.compile(r"</\w+>|<(?:p|br|hr|img|li)\b[^<>]*>", re.IGNORECASE)


def records(text: str, content: Content) -> Iterator[Record]:
    # Given a string, feedparser might take it for an address to fetch.
    feed = feedparser.parse(
        BytesIO(text.strip().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.entries and not feed.get("version"):
        raise UnreadableError("it is XML, but no RSS or Atom feed; export it as HTML or DOCX")
    for row, entry in enumerate(feed.entries, 1):
        if content.share.has(row):
            # A summary is the start of the full text, or a shorter form of it.
            bodies = [*entry.get("content", []), entry.get("summary_detail")]
            body = max(filter(None, bodies), key=lambda body: len(body.value), default=None)
            title = _text(entry.get("title_detail"))
            yield Record(_text(body), title, entry.get("id") or entry.get("link"), row)
    if not _END.search(text[-2_000:]) and feed.bozo:
        raise UnreadableError("the feed is cut off; fetch it again")
    if not feed.entries:
        yield Record()


def _text(field: Any) -> str:
    if not field:
        return ""
    # RSS does not say whether a description is HTML, and "p<or=0.05" opens no tag.
    if "html" not in field.type or not _TAG.search(field.value):
        return str(field.value)
    return html.fragment_text(field.value)
