"""What an element is, by its tag, its attributes and the page's own style rules."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from termloom.sources.markup import Markup
from termloom.sources.web_pages.parser import INLINE
from termloom.text.languages import word_set

Attributes = Mapping[str, str | None]


class Role(Enum):
    UNSEEN = auto()
    FORMULA = auto()
    CODE_BLOCK = auto()
    TYPEWRITER = auto()  # in a font for code, which old documents also use for prose
    OWN_BOX = auto()  # an inline element that its style sets apart


_UNSEEN_TAGS = word_set(
    "title script style noscript template svg iframe canvas select textarea button rt rp del "
    "video audio datalist"
)
_MARKING_TAGS = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], Markup.HEADING),
    **dict.fromkeys(["em", "i", "strong", "b", "mark"], Markup.EMPHASIS),
    **dict.fromkeys(["dfn", "dt"], Markup.DEFINED_TERM),
    **dict.fromkeys(["code", "tt", "kbd", "samp", "var"], Markup.CODE),
}
_MARKING_CLASSES = {
    **dict.fromkeys(["firstterm", "glossterm", "dfn", "std-term"], Markup.DEFINED_TERM),
    **dict.fromkeys(["msotitle", "msosubtitle"], Markup.HEADING),
}
# A saved page comes without the style sheets that would say these things.
_CLASSES = {
    Role.UNSEEN: re.compile(
        r"(?:is-|visually-?)?hidden|sr-only|screen-reader-text|no-?print|mw-editsection"
        r"|[\w-]+-hidden-cat\w+|msotoc\d|msocomtxt|msocommentreference"
    ),
    Role.FORMULA: re.compile(r"math|katex|mathjax\w*|arithmatex|mwe-math-element|texhtml"),
    Role.CODE_BLOCK: re.compile(
        r"(?:source|mso|blob)?-?code(?:[-_]?(?:block|snippet|sample|example|listing|line))?\d*"
        r"|programlisting|syntaxhighlighter|(?:cmd|func)synopsis|funcprototype|mermaid"
        r"|sig|\w+[-_]signature"
    ),
}
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display:none|visibility:(?:hidden|collapse)|mso-hide:all|mso-list:ignore"
    r"|(?:left|top|text-indent):-\d{4})"
)
_TYPEWRITER = re.compile(r"courier|consolas|monospace|menlo|monaco|lucidaconsole")
_OWN_BOX = re.compile(r"display:(?:inline-)?(?:block|flex)")
_UNSEEN_TYPES = re.compile(r"\b(?:noteref|pagebreak|backlink|toc|index|landmarks|copyright-page)\b")

_STYLE_CLUTTER = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_PLAIN_SELECTOR = re.compile(r"(?:[a-z][a-z\d]*)?(?:[.#][A-Za-z_][\w-]*)+", re.ASCII)
_MOST_RULES = 100


def role_of(tag: str, attributes: Attributes) -> Role | None:
    if tag in _UNSEEN_TAGS:
        return Role.UNSEEN
    if tag in ("math", "mjx-container"):
        return Role.FORMULA
    if not attributes:
        return None
    kind = attributes.get("epub:type") or attributes.get("role")
    if kind == "tabpanel":  # a click shows it
        return None
    if (
        attributes.get("hidden", "until-found") != "until-found"
        or (kind and _UNSEEN_TYPES.search(kind))
        # Icons have aria-hidden, but so has the whole page while a dialog is open. So it counts
        # only on inline elements.
        or (attributes.get("aria-hidden") == "true" and tag in INLINE)
    ):
        return Role.UNSEEN
    font = attributes.get("face") if tag == "font" else None
    return _styled_role(tag, attributes.get("class"), attributes.get("style") or font)


@lru_cache(4096)
def _styled_role(tag: str, classes: str | None, style: str | None) -> Role | None:
    names, style = (classes or "").lower().split(), "".join((style or "").lower().split())
    if _HIDING_STYLE.search(style):
        return Role.UNSEEN
    # In "hidden md:block", the element is hidden only on small screens.
    if not any(":" in name for name in names):
        for role, pattern in _CLASSES.items():
            if any(map(pattern.fullmatch, names)) and not (
                role is Role.CODE_BLOCK and tag in INLINE
            ):
                return role
    if _TYPEWRITER.search(style):
        return Role.TYPEWRITER
    return Role.OWN_BOX if _OWN_BOX.search(style) else None


@lru_cache(4096)
def markup_of(tag: str, classes: str | None) -> Markup | None:
    names = (classes or "").lower().split()
    return next(filter(None, map(_MARKING_CLASSES.get, names)), _MARKING_TAGS.get(tag))


def roles_from_style_rules(page: LexborHTMLParser) -> dict[int, Role]:
    """For elements that the page's plain rules hide or set in a font for code, by `mem_id`."""
    roles: dict[int, Role] = {}
    rules = [
        rule
        for sheet in page.css("style")
        if "print" not in (sheet.attributes.get("media") or "")
        for rule in _rules(sheet.text())
    ]
    # What one rule hides and another shows is a tab or a panel that a click opens.
    shown = {
        name
        for selector, style in rules
        if re.search("display:(?!none)", style)
        for name in re.findall(r"[.#][\w-]+", selector)
    }
    found = [
        (selector, role)
        for selector, style in rules
        if (role := _styled_role("", None, style)) in (Role.UNSEEN, Role.TYPEWRITER)
        and _PLAIN_SELECTOR.fullmatch(selector)
        and shown.isdisjoint(re.findall(r"[.#][\w-]+", selector))
    ]
    for selector, role in found[:_MOST_RULES]:
        for node in page.css(selector) if role else ():
            if role and node.attributes.get("role") != "tabpanel":
                roles[node.mem_id] = role
    return roles


def _rules(sheet: str) -> list[tuple[str, str]]:
    """Each selector with its style. Those inside `@media` and the like keep that before them."""
    rules, around = [], list[str]()
    pieces = re.split("([{}])", _STYLE_CLUTTER.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            around.append(text.rpartition(";")[2])
        elif around:
            selectors, style = around.pop().split(","), "".join(text.lower().split())
            rules += [("@" * bool(around) + selector.strip(), style) for selector in selectors]
    return rules


def holds_the_page(node: LexborNode) -> bool:
    """Some pages are hidden whole until their scripts have run."""
    return node.tag == "body" or node.css_first("main, h1") is not None
