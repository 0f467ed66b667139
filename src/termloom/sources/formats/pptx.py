"""PowerPoint: each slide is a page, with its tables, SmartArt, charts and speaker's notes.

The text of layouts and masters is left out, as are footers, dates and slide numbers.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from termloom.sources.office.drawings import add_paragraph
from termloom.sources.office.embedded import EMBEDDING, add_embedded
from termloom.sources.office.package import Package
from termloom.sources.records import Content, Record, UnreadableError
from termloom.sources.styled_text import Style, StyledText

# Types of placeholder.
_FURNITURE = {"ftr", "hdr", "dt", "sldNum"}
_TITLES = {"title", "ctrTitle"}
_SHAPES = {"sp", "grpSp", "graphicFrame"}
_ON = ("1", "true")


def read(content: Content) -> Iterator[Record]:
    package, text = Package(content), StyledText()
    main = package.linked("", "officeDocument", usual="ppt/presentation.xml")
    if main is None or (root := package.xml(main)).tag != "presentation":
        raise UnreadableError("it is not a PowerPoint file; give it its right extension")
    text.knows_pages = True
    slides = (link.part for slide in root.iter("sldId") for link in package.targets(main, slide))
    for text.page, slide in enumerate(slides, 1):
        for part in (slide, package.linked(slide, "notesSlide")):
            if part and package.first_visit(part):
                _walk(package, part, package.xml(part), Style(), text)
    yield Record(text.marked_text())
    yield from (Record(fault=fault) for fault in package.faults)


def _walk(package: Package, part: str, parent: Element, style: Style, text: StyledText) -> None:
    for element in parent:
        if element.tag == "p":
            add_paragraph(element, style, text)
        elif element.tag in EMBEDDING:
            add_embedded(package, part, element, text)
        elif element.tag in _SHAPES:
            placeholder = element.find("*/nvPr/ph")
            kind = None if placeholder is None else placeholder.get("type")
            hidden = any(shape.get("hidden") in _ON for shape in element.iterfind("*/cNvPr"))
            if kind not in _FURNITURE and not hidden:
                _walk(package, part, element, Style(heading=kind in _TITLES), text)
        elif element.tag != "Fallback" and not _is_covered_cell(element):
            _walk(package, part, element, style, text)


def _is_covered_cell(element: Element) -> bool:
    return element.get("hMerge") in _ON or element.get("vMerge") in _ON
