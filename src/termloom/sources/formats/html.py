"""Web pages: the text that a reader sees, without code blocks, formulas and navigation."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from termloom.sources.decoding import decode
from termloom.sources.markup import in_block
from termloom.sources.placeholders import without_front_matter
from termloom.sources.records import OWN_OUTPUT, Content, Record, UnreadableError
from termloom.sources.web_pages.landmarks import landmarks
from termloom.sources.web_pages.layout import layout_of, own_contents
from termloom.sources.web_pages.paragraphs import Page, visible_page
from termloom.sources.web_pages.parser import parse_page, with_line_numbers

# XHTML closes any element so. HTML's parser would take the rest of the page to be inside it.
_SELF_CLOSED = re.compile(
    r"<(a|span|div|p|i|b|em|code|pre|title|script|style|textarea|iframe|\w+:\w+)(\s[^<>]*)?/>"
)


def read(content: Content) -> Iterator[Record]:
    markup = decode(content, html=True)
    markup = re.sub(r"\r+\n?", "\n", markup) if "\r" in markup else markup
    tree = _parse(with_line_numbers(without_front_matter(markup)))
    if tree.css_first("meta[name=generator][content=Termloom]"):
        raise UnreadableError(OWN_OUTPUT)
    page = _without_landmarks(tree)
    title = tree.css_first("title")
    layout = layout_of(page, " ".join(title.text().split()) if title else "")
    texts = _texts(page)
    # Mark the start of each block that may be furniture with its number, and its end with 0.
    markers = {suspect.end: 0 for suspect in layout.suspects}
    markers |= {suspect.start: number for number, suspect in enumerate(layout.suspects, 1)}
    text = "\n\n".join(
        in_block(markers[place]) + text if place in markers else text
        for place, text in enumerate(texts)
    )
    yield Record(text, site=_site(tree), layout=layout.dump())


def fragment_text(markup: str) -> str:
    """The text of HTML that is no page of a site, such as a chapter of a book."""
    return "\n\n".join(_texts(_without_landmarks(_parse(markup))))


def _parse(markup: str) -> LexborHTMLParser:
    if "xhtml" in markup[:2_000]:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    return parse_page(markup)


def _without_landmarks(tree: LexborHTMLParser) -> Page:
    skipped = landmarks(tree)
    page = visible_page(tree, skipped)
    # If nothing is left, the page misuses those elements, and all its text is kept.
    return page if page.paragraphs or not skipped else visible_page(tree)


def _texts(page: Page) -> list[str]:
    contents = own_contents(page)
    return ["" if n in contents else paragraph.text for n, paragraph in enumerate(page.paragraphs)]


def _site(tree: LexborHTMLParser) -> str:
    """Pages that were made from one template start with the same style sheet."""
    sheet = tree.css_first("link[rel=stylesheet][href]")
    path = (sheet.attributes["href"] or "") if sheet else ""
    return path.partition("?")[0].rpartition("/")[2]
