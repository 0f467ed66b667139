"""What a Word or PowerPoint file shows from other parts: SmartArt, charts and whole files."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from termloom.sources import formats
from termloom.sources.markup import without_markers
from termloom.sources.office.drawings import add_diagram
from termloom.sources.office.package import Package
from termloom.sources.records import Content, Record
from termloom.sources.styled_text import StyledText

# The elements that point to such a part.
EMBEDDING = frozenset({"relIds", "chart", "altChunk", "OLEObject", "oleObj"})


def add_embedded(package: Package, part: str, element: Element, text: StyledText) -> None:
    for kind, target in package.targets(part, element):
        # Other programs' objects, such as equations and Visio drawings, show as pictures.
        is_picture = formats.extension(target) in ("bin", "vsd", "vsdx")
        if is_picture or not package.first_visit(target):
            continue
        if kind in ("diagramData", "chart"):
            with text.aside():
                add_diagram(package.xml(target), text)
        elif kind.lower() in ("afchunk", "package", "oleobject"):
            records = _records(package.embedded(target))
            for record in formats.catching_faults(records, "an Office file"):
                if record.fault:
                    package.faults.append(f"its embedded part {target} is left out: {record.fault}")
                else:
                    text.add_document(without_markers(record.text))


def _records(content: Content) -> Iterator[Record]:
    extension = formats.extension(content.name)
    if extension in ("mht", "mhtml"):
        yield from _web_archive(content)
    elif extension in ("xlsx", "xlsm"):
        yield _workbook(Package(content))
    elif formats.find_format(content.name):
        yield from formats.read(content)
    elif extension == "sldx":  # a single slide
        yield from formats.read(replace(content, name="slide.pptx"))
    elif extension == "dat":  # the Open XML SDK gives this name to a chunk of any format
        yield from formats.read(replace(content, name="chunk"))
    else:
        formats.require_format(content.name)


def _web_archive(content: Content) -> Iterator[Record]:
    from email import message_from_bytes

    for part in message_from_bytes(content.data).walk():
        page = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(page, bytes):
            yield from formats.read(replace(content, name="page.html", data=page))


def _workbook(package: Package) -> Record:
    """An embedded sheet is a table to look at, and not a table of documents."""
    part = "xl/sharedStrings.xml"
    cells = package.xml(part) if part in package else ()
    pieces = ([*cell.iterfind("t"), *cell.iterfind("r/t")] for cell in cells)
    return Record("\n\n".join("".join(piece.text or "" for piece in cell) for cell in pieces))
