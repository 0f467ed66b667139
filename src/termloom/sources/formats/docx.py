"""Word documents, as they read with all tracked changes accepted.

Tables, text boxes, notes and embedded parts are text. Headers, footers, comments, hidden text and
contents lists are not.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from termloom.sources.office import drawings
from termloom.sources.office.embedded import EMBEDDING, add_embedded
from termloom.sources.office.package import Package, attribute
from termloom.sources.office.style_names import GENERATED_LIST_FIELD
from termloom.sources.office.word_styles import WordStyles, is_on, value
from termloom.sources.records import Content, Record, UnreadableError
from termloom.sources.styled_text import SPACED_GAP, Style, StyledText

# A fallback repeats its text box for old readers, and "rt" is the reading aid above a word.
_SKIPPED = {"Fallback", "rt", "pPr", "rPr", "sdtPr", "tblPr", "tcPr", "sectPr"}
_DELETED = {"del", "moveFrom"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(content: Content) -> Iterator[Record]:
    package = Package(content)
    part = package.linked("", "officeDocument", usual="word/document.xml")
    if part is None or (root := package.xml(part)).tag != "document":
        raise UnreadableError("it is not a Word document; give it its right extension")
    yield Record(_Reader(package, part).text_of(root))
    yield from (Record(fault=fault) for fault in package.faults)


@dataclass
class _Field:
    """A field has an instruction, and then the result that Word shows."""

    instruction: str = ""
    shows: bool = False


class _Reader:
    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part, self._text = package, part, StyledText()
        styles = package.linked(part, "styles", usual="word/styles.xml")
        self._styles = WordStyles(package.xml(styles) if styles else Element("styles"))
        self._fields: list[_Field] = []
        self._hiding_fields = 0
        self._left_out = 0  # how many deleted or generated elements are around the present one
        self._after_typed_break = False
        self._notes = {
            (f"{kind}Reference", attribute(note, "id") or str(number)): (notes, note)
            for kind in ("footnote", "endnote")
            if (notes := package.linked(part, f"{kind}s", usual=f"word/{kind}s.xml"))
            for number, note in enumerate(package.xml(notes))
        }

    def text_of(self, root: Element) -> str:
        self._walk(root, Style())
        for key in list(self._notes):
            self._note(key, Style())
        return self._text.marked_text()

    def _walk(self, element: Element, style: Style) -> None:
        tag = element.tag
        if tag == "t":
            self._add(element.text or "", style)
        elif tag == "r":
            self._children(element, self._styles.of_run(element.find("rPr"), style))
        elif tag == "p":
            self._paragraph(element)
        elif tag == "tr":
            self._row(element, style)
        elif tag == "txbxContent":
            with self._text.aside():
                self._children(element, style, left_out=style.hidden)
        elif tag == "txBody" and self._shows(style):
            with self._text.aside():
                for paragraph in element.iterfind("p"):
                    drawings.add_paragraph(paragraph, Style(), self._text)
        elif tag == "sdt" and is_on(element.find("sdtPr/showingPlcHdr")):
            self._add(SPACED_GAP, style)
            self._children(element, style, left_out=True)
        elif tag not in _SKIPPED and not self._read_inline(element, style):
            self._children(element, style, left_out=_is_left_out(element))

    def _read_inline(self, element: Element, style: Style) -> bool:
        """Read an element that stands in a line of text. False if it is none of these."""
        tag = element.tag
        if tag == "lastRenderedPageBreak":
            self._text.knows_pages = True
            self._text.page += not self._after_typed_break
            self._after_typed_break = False
        elif tag == "br" and attribute(element, "type") == "page":
            self._add("\n", style)
            self._typed_break(style)
        elif tag in _CHARACTERS:
            self._add(_CHARACTERS[tag], style)
        elif tag == "sym":
            character = chr(int(attribute(element, "char") or "20", 16))
            self._add(character, style._replace(font=attribute(element, "font") or ""))
        elif tag in ("fldChar", "instrText"):
            self._field(element)
        elif tag in ("footnoteReference", "endnoteReference"):
            self._note((tag, attribute(element, "id") or ""), style)
        elif tag == "oMath" and self._shows(style):
            self._text.add_formula("".join(t.text or "" for t in element.iter("t")), style)
        elif tag in EMBEDDING and self._shows(style):
            if tag == "OLEObject":
                self._add(SPACED_GAP, style)
            add_embedded(self._package, self._part, element, self._text)
        else:
            return False
        return True

    def _children(self, element: Element, style: Style, *, left_out: bool = False) -> None:
        # What is left out is walked too, for its page breaks and the ends of its fields.
        self._left_out += left_out
        for child in element:
            self._walk(child, style)
        self._left_out -= left_out

    def _shows(self, style: Style) -> bool:
        return not (style.hidden or self._left_out or self._hiding_fields)

    def _add(self, text: str, style: Style) -> None:
        if self._shows(style):
            self._text.add(text, style)
        self._after_typed_break = False

    def _typed_break(self, style: Style) -> None:
        """Word may record the same break again, as a rendered one, before the next text."""
        if self._shows(style):
            self._text.page += 1
            self._after_typed_break = True

    def _paragraph(self, paragraph: Element) -> None:
        properties = paragraph.find("pPr")
        style = self._styles.of_paragraph(properties)
        starts_page = properties is not None and is_on(properties.find("pageBreakBefore"))
        if starts_page and not self._after_typed_break and not self._text.is_empty():
            self._typed_break(style)
        self._children(paragraph, style)
        if properties is None or not _joins_next_paragraph(properties):
            self._text.end_paragraph()

    def _row(self, row: Element, style: Style) -> None:
        """Each cell of a row that runs over a page records that page's break."""
        first = last = self._text.page
        deleted = row.find("trPr/del") is not None
        for cell in row:
            self._text.page = first
            self._text.end_paragraph()
            self._children(cell, style, left_out=deleted)
            last = max(last, self._text.page)
        self._text.end_paragraph()
        self._text.page = last

    def _field(self, element: Element) -> None:
        step = attribute(element, "fldCharType")
        if step == "begin":
            self._fields.append(_Field())
            self._hiding_fields += 1
        elif not self._fields:
            return
        elif step == "end":
            self._hiding_fields -= not self._fields.pop().shows
        elif step is None:
            self._fields[-1].instruction += element.text or ""
        elif not (
            self._fields[-1].shows or GENERATED_LIST_FIELD.match(self._fields[-1].instruction)
        ):
            self._fields[-1].shows = True
            self._hiding_fields -= 1

    def _note(self, key: tuple[str, str], style: Style) -> None:
        found = self._notes.pop(key, None)
        if found and self._shows(style):
            outer = self._part, self._text.page
            self._part, note = found
            with self._text.aside():
                self._walk(note, Style())
            self._part, self._text.page = outer


def _is_left_out(element: Element) -> bool:
    if element.tag == "fldSimple":
        return GENERATED_LIST_FIELD.match(attribute(element, "instr") or "") is not None
    if element.tag == "sdt":
        return value(element, "sdtPr/docPartObj/docPartGallery") == "Table of Contents"
    # Notes with a type are separators, and notices such as "continued on the next page".
    if element.tag in ("footnote", "endnote"):
        return attribute(element, "type") not in (None, "normal")
    return element.tag in _DELETED


def _joins_next_paragraph(properties: Element) -> bool:
    """A drop cap does, and so does a paragraph whose mark is deleted or hidden."""
    if attribute(properties.find("framePr"), "dropCap") in ("drop", "margin"):
        return True
    mark = {setting.tag: setting for setting in properties.iterfind("rPr/*")}
    # "specVanish" marks a heading that shares its line with the next paragraph.
    return bool(_DELETED & mark.keys()) or (is_on(mark.get("vanish")) and "specVanish" not in mark)
