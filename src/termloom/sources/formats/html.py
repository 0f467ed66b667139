"""Web pages: all the visible text but the boilerplate around the content."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from termloom.sources.decoding import decode
from termloom.sources.notes import is_note_mark
from termloom.sources.records import OWN_OUTPUT, Content, Record, UnreadableError
from termloom.text.languages import word_set

_INLINE = word_set(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q "
    "rb rp rt ruby s samp script small span strike strong sub sup time tt u var wbr"
)
_INVISIBLE = word_set(
    "title script style noscript template svg math iframe canvas select textarea button rt rp del"
)
_BOILERPLATE = (
    "nav, pre > code, [hidden], [role=navigation], [role=search], [role=contentinfo], "
    "[style*='display:none'], [style*='display: none']"
)
_CONTENT = "main, article, [role=main]"
_NAMED = re.compile(r"(?:(?:site|page|main|top)[-_]?)?(?:nav\w*|menu|sidebar|breadcrumbs?|toc)")
_NAMED_NOTICE = re.compile(
    r"(?:(?:site|page)[-_]?)?footer|cookie[-_]?(?:banner|notice|consent|bar)"
)
# Chinese and Japanese are wrapped in mid-word.
_WRAP_IN_WORD = re.compile(r"(?<=[、-ヿ一-鿿！-ﾟ])[\t\r ]*\n[\t\r\n ]*(?=[、-ヿ一-鿿！-ﾟ])")
_SOURCE_SPACE = re.compile(r"(?<!-)[\t\r\n ]{2,}|(?<!-)[\t\r\n]")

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
        return "" if name in _INLINE or ":" in name else "<hr>"

    return LexborHTMLParser(_TAG.sub(limited, markup) if markup.count("<") > _FEW_TAGS else markup)


def read(content: Content) -> Iterator[Record]:
    page = parse_page(decode(content, html=True))
    if page.css_first("meta[name=generator][content=Termloom]"):
        raise UnreadableError(OWN_OUTPUT)
    boilerplate = _boilerplate(page)
    # If these rules leave nothing, they do not fit the page, and all its text is kept.
    text = visible_text(page, boilerplate)
    yield Record(text if text.strip() else visible_text(page, set()))


def visible_text(page: LexborHTMLParser, skipped: set[int], *, keep_lines: bool = False) -> str:
    pieces: list[str] = []
    stack: list[tuple[LexborNode | None, bool]] = [(page.body, keep_lines)] if page.body else []
    while stack:
        node, lines = stack.pop()
        if node is None:
            pieces.append("\n\n")
            continue
        tag = node.tag
        if (following := node.next) is not None:
            stack.append((following, lines))
        if tag == "-text":
            text = node.text_content or ""
            text = text if lines or text.isascii() else _WRAP_IN_WORD.sub("", text)
            pieces.append(text if lines else _SOURCE_SPACE.sub(" ", text))
        elif tag == "br":
            pieces.append("\n")
        elif tag == "sup" and is_note_mark("".join(pieces[-3:]), node.text()):
            continue
        elif node.is_element_node:
            if tag not in _INLINE and ":" not in (tag or ""):
                pieces.append("\n\n")
                stack.append((None, lines))
            child = node.first_child
            if child is not None and tag not in _INVISIBLE and node.mem_id not in skipped:
                stack.append((child, lines or tag == "pre"))
    return "".join(pieces)


def _boilerplate(page: LexborHTMLParser) -> set[int]:
    found = page.css(_BOILERPLATE)
    inner = {node.mem_id for node in page.css(f":is({_CONTENT}, section, blockquote, figure) *")}
    has_content = page.css_first(_CONTENT) is not None
    has_heading = page.css_first(f":is({_CONTENT}) h1") is not None
    for node in page.css("header, footer, aside, [role=banner]"):
        if node.mem_id in inner or node.css_first(_CONTENT):
            continue
        # A page's header may hold the document's own heading.
        header = node.tag not in ("footer", "aside")
        own = header and not has_heading and node.css_first("h1") is not None
        if not own and (node.tag != "aside" or has_content):
            found.append(node)
    for node in page.css("div[class], div[id], ul[class], ul[id]"):
        names = f"{node.attrs.get('class')} {node.id}".lower().split()
        notice = any(map(_NAMED_NOTICE.fullmatch, names))
        if notice or (any(map(_NAMED.fullmatch, names)) and _mostly_links(node)):
            found.append(node)
    return {node.mem_id for node in found}


def _mostly_links(node: LexborNode) -> bool:
    linked = sum(len(link.text(strip=True)) for link in node.css("a"))
    return 2 * linked > len(node.text(strip=True))
