"""From a URL to the main text of its page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from termloom.config.options import Options
from termloom.sources import formats
from termloom.sources.decoding import decode
from termloom.sources.markup import without_markers
from termloom.sources.records import Content, UnreadableError
from termloom.sources.web_pages.parser import parse_page

if TYPE_CHECKING:
    from termloom.bootcat.fetching import Fetcher, Reply

# Servers declare these by default, whatever the page's encoding, so they are ignored.
_DEFAULT_CHARSETS = ("iso-8859-1", "latin1", "us-ascii")
_BLOCKS = ("div", "ul", "ol", "dl", "table", "td", "p", "center")
_NO_LETTER = re.compile(r"\W+")
_MENU_LINKS, _MENU_SHARE = 3, 0.8


@dataclass(frozen=True)
class Page:
    url: str  # as it was found
    title: str = ""
    text: str = ""
    address: str | None = None  # after redirects
    fault: str | None = None


def web_pages(fetcher: "Fetcher", urls: Sequence[str]) -> Iterator[Page]:
    for url, outcome in fetcher.fetch(urls):
        if isinstance(outcome, Exception):
            yield Page(url, fault=str(outcome))
            continue
        try:
            yield Page(url, *main_text(outcome), str(outcome.url))
        except UnreadableError:
            yield Page(url, fault="unreadable")


def main_text(reply: "Reply") -> tuple[str, str]:
    """The title and the text."""
    name, title = f"page.{reply.extension}", ""
    content = Content(name, reply.body, Options())
    if reply.extension in ("html", "txt"):
        declared = None if (reply.charset or "").lower() in _DEFAULT_CHARSETS else reply.charset
        text = decode(content, html=reply.extension == "html", declared=declared)
        if reply.extension == "html":
            title, text = _without_menus(text)
        content = Content(name, text.encode(errors="replace"), Options(encoding="utf-8"))
    records = list(formats.read(content))
    if records and records[0].fault:
        raise UnreadableError(records[0].fault)
    return title, without_markers("\n\n".join(record.text for record in records))


def _without_menus(markup: str) -> tuple[str, str]:
    """The title, and the page without blocks that are nearly all links.

    The HTML reader drops only menus that are marked as such, and on the web many are not.
    """
    page = parse_page(markup)
    title = page.css_first("title")
    letters, linked, links = Counter[int](), Counter[int](), Counter[int]()
    # Innermost first, so that a long menu does not get the block around it removed as well.
    for node in reversed(list(page.body.traverse(include_text=True)) if page.body else []):
        own = node.mem_id
        if node.is_text_node:
            letters[own] = len(_NO_LETTER.sub("", node.text_content or ""))
        elif node.tag == "a" and "href" in node.attrs:
            linked[own], links[own] = letters[own], 1
        menu = links[own] >= _MENU_LINKS and linked[own] >= _MENU_SHARE * letters[own]
        if menu and node.tag in _BLOCKS:
            node.decompose(recursive=False)
        elif node.parent is not None:
            for counts in (letters, linked, links):
                counts[node.parent.mem_id] += counts[own]
    return " ".join(title.text().split())[:300] if title else "", page.html or ""
