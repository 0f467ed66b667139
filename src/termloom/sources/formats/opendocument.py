"""OpenDocument texts and presentations, as LibreOffice saves them.

As for Word, tracked changes are accepted, and comments, hidden text and contents lists are left
out. Headers and footers are in another part, which is read only for its styles.
"""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from termloom.sources.archives import PASSWORD
from termloom.sources.office.package import Package, attribute
from termloom.sources.office.style_names import roles
from termloom.sources.records import Content, Record, UnreadableError
from termloom.sources.styled_text import SPACED_GAP, Style, StyledText

_SKIPPED = {
    *("tracked-changes", "annotation", "note-citation", "ruby-text", "number", "forms", "script"),
    *("covered-table-cell", "hidden-text", "desc", "binary-data", "header-decl", "footer-decl"),
}
_GENERATED_LIST = re.compile(r"table-of-content|(?:alphabetical|illustration|table|object)-index")
_ASIDES = {"note-body", "frame", "custom-shape", "rect", "ellipse", "g"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n", "placeholder": SPACED_GAP}
# Classes of frame on a slide.
_FURNITURE = {"header", "footer", "date-time", "page-number"}
_WHITE_SPACE = re.compile(r"[\t\r\n]+")
_LONGEST_INHERITANCE = 20


def read(content: Content) -> Iterator[Record]:
    package = Package(content)
    manifest = "META-INF/manifest.xml"
    if manifest in package and b"encryption-data" in package.data(manifest):
        raise UnreadableError(PASSWORD)
    if "content.xml" not in package:
        raise UnreadableError("it is not an OpenDocument file; give it its right extension")
    text = StyledText()
    _Reader(package, "", text).read()
    yield Record(text.marked_text())


class _Styles:
    def __init__(self, roots: list[Element]) -> None:
        self._styles = {
            (attribute(style, "family"), attribute(style, "name")): style
            for root in roots
            for style in root.iterfind("*/style")
        }
        self._settings: dict[tuple[str, str | None], dict[str, Any]] = {}

    def apply(self, element: Element, family: str, style: Style) -> Style:
        settings = self._named(family, attribute(element, "style-name"))
        return style._replace(**settings) if settings else style

    def breaks_page(self, paragraph: Element, side: str) -> bool:
        style = self._styles.get(("paragraph", attribute(paragraph, "style-name")))
        properties = None if style is None else style.find("paragraph-properties")
        return attribute(properties, f"break-{side}") == "page"

    def _named(self, family: str, name: str | None, depth: int = 0) -> dict[str, Any]:
        if name is None or depth > _LONGEST_INHERITANCE:
            return {}
        if (family, name) not in self._settings:
            style = self._styles.get((family, name), Element("style"))
            self._settings[family, name] = (
                self._named(family, attribute(style, "parent-style-name"), depth + 1)
                | _text_settings(style.find("text-properties"))
                | roles(name)
            )
        return self._settings[family, name]


def _text_settings(properties: Element | None) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    if font := attribute(properties, "font-name") or attribute(properties, "font-family"):
        # A font that is declared twice gets a number.
        settings["font"] = font.strip("'").rstrip("0123456789")
    if weight := attribute(properties, "font-weight"):
        settings["bold"] = weight in ("bold", "600", "700", "800", "900")
    if slant := attribute(properties, "font-style"):
        settings["italic"] = slant != "normal"
    if position := attribute(properties, "text-position"):
        settings["raised"] = not position.startswith(("sub", "0", "-"))
    if display := attribute(properties, "display"):
        settings["hidden"] = display == "none"
    return settings


class _Reader:
    """Reads the document in one folder of the package. An embedded object has its own."""

    def __init__(self, package: Package, folder: str, text: StyledText) -> None:
        self._package, self._folder, self._text = package, folder, text
        self._root = package.xml(f"{folder}content.xml")
        shared = f"{folder}styles.xml"
        self._styles = _Styles([*([package.xml(shared)] if shared in package else []), self._root])
        self._slides = 0

    def read(self) -> None:
        for body in self._root.iterfind("body"):
            self._children(body, Style())

    def _children(self, parent: Element, style: Style, *, inline: bool = False) -> None:
        """`inline` says that the text between the elements belongs to a paragraph."""
        if inline and parent.text:
            self._text.add(_WHITE_SPACE.sub(" ", parent.text), style)
        for child in parent:
            self._walk(child, style, inline)
            if inline and child.tail:
                self._text.add(_WHITE_SPACE.sub(" ", child.tail), style)

    def _walk(self, element: Element, style: Style, inline: bool) -> None:
        tag, text = element.tag, self._text
        if tag in ("p", "h"):
            self._paragraph(element, style)
        elif tag == "span":
            self._children(element, self._styles.apply(element, "text", style), inline=True)
        elif tag in _CHARACTERS:
            text.add(_CHARACTERS[tag], style)
        elif tag == "soft-page-break":
            text.knows_pages = True
            self._turn_page()
        elif tag == "page" and not self._folder:
            self._slides += 1
            text.page, text.knows_pages = self._slides, True
            self._children(element, style)
        elif tag in _ASIDES:
            self._aside(element, style)
        elif tag == "object":
            self._object(element)
        elif _GENERATED_LIST.fullmatch(tag):
            for _ in element.iter("soft-page-break"):
                self._turn_page()
        elif tag not in _SKIPPED and attribute(element, "display") != "none":
            self._children(element, style, inline=inline)

    def _paragraph(self, paragraph: Element, outer: Style) -> None:
        style = self._styles.apply(paragraph, "paragraph", outer)
        if self._styles.breaks_page(paragraph, "before") and not self._text.is_empty():
            self._turn_page()
        style = style._replace(heading=True) if paragraph.tag == "h" else style
        self._children(paragraph, style, inline=True)
        self._text.end_paragraph()
        if self._styles.breaks_page(paragraph, "after"):
            self._turn_page()

    def _turn_page(self) -> None:
        self._text.page += not self._folder

    def _aside(self, element: Element, outer: Style) -> None:
        kind = attribute(element, "class")
        if element.find("object") is not None:
            self._text.add(SPACED_GAP, outer)
        if kind not in _FURNITURE and attribute(element, "placeholder") != "true":
            with self._text.aside():
                self._children(element, Style(heading=kind == "title", hidden=outer.hidden))

    def _object(self, element: Element) -> None:
        name = (attribute(element, "href") or "").removeprefix("./").rstrip("/")
        folder = f"{self._folder}{name}/"
        if f"{folder}content.xml" in self._package and self._package.first_visit(folder):
            _Reader(self._package, folder, self._text).read()
