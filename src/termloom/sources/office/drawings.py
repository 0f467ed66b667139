"""DrawingML, in which Office keeps the text of slides, SmartArt and charts."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from termloom.sources.styled_text import Style, StyledText

_PRIVATE_USE = re.compile("([\uf020-\uf0ff]+)")
_ON = ("1", "true")


def add_paragraph(paragraph: Element, style: Style, text: StyledText) -> None:
    _add_runs(paragraph, style, text)
    text.end_paragraph()


def add_diagram(root: Element, text: StyledText) -> None:
    """Add the labels of SmartArt or of a chart."""
    for paragraph in root.iter("p"):
        add_paragraph(paragraph, Style(), text)
    # A chart repeats its categories in each series, and shows them once.
    for label in dict.fromkeys(value.text for value in root.iterfind(".//strCache/pt/v")):
        text.add(label or "", Style())
        text.end_paragraph()


def _add_runs(parent: Element, style: Style, text: StyledText) -> None:
    for child in parent:
        if child.tag == "r":
            _add_run(child, style, text)
        elif child.tag == "br":
            text.add("\n", style)
        elif child.tag == "m":
            text.add_formula("".join(piece.text or "" for piece in child.iter("t")), style)
        elif child.tag in ("AlternateContent", "Choice"):
            _add_runs(child, style, text)


def _add_run(run: Element, style: Style, text: StyledText) -> None:
    symbol_font = "Symbol"
    if (properties := run.find("rPr")) is not None:
        fonts: dict[str, Any] = {font.tag: font.get("typeface") for font in properties}
        symbol_font = fonts.get("sym") or symbol_font
        style = style._replace(
            font=fonts.get("latin") or style.font,
            bold=properties.get("b") in _ON,
            italic=properties.get("i") in _ON,
            raised=not properties.get("baseline", "0").startswith(("0", "-")),
        )
    # A run's symbol font applies only to its private use characters.
    for number, piece in enumerate(_PRIVATE_USE.split(run.findtext("t", ""))):
        text.add(piece, style._replace(font=symbol_font) if number % 2 else style)
