"""The navigation, headers and footers that a page itself declares, which need no other page."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_DECLARED = "nav, [role=navigation], [role=search], [role=contentinfo], [role=dialog]"
_AROUND = "header, footer, aside, [role=banner]"
_CONTENT = "main, article, [role=main]"
# Pages from before HTML had <nav> and <footer> use the same words as names.
_NAMED_MENU = re.compile(r"(?:(?:site|page|main|top)[-_]?)?(?:nav\w*|menu|sidebar|breadcrumbs?)")
_NAMED_NOTICE = re.compile(
    r"(?:(?:site|page)[-_]?)?footer|cookie[-_]?(?:banner|notice|consent|bar)"
)


def landmarks(page: LexborHTMLParser) -> set[int]:
    """The `mem_id` of each."""
    found = page.css(_DECLARED)
    within = f":is({_CONTENT}, section, blockquote, figure) :is({_AROUND})"
    inner = {node.mem_id for node in page.css(within)}
    has_content = page.css_first(_CONTENT) is not None
    has_heading = page.css_first(f":is({_CONTENT}) h1") is not None
    for node in page.css(_AROUND):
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
        if notice or (any(map(_NAMED_MENU.fullmatch, names)) and _mostly_links(node)):
            found.append(node)
    return {node.mem_id for node in found}


def _mostly_links(node: LexborNode) -> bool:
    linked = sum(len(link.text(strip=True)) for link in node.css("a"))
    return 2 * linked > len(node.text(strip=True))
