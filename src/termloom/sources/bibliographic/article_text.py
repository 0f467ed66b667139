"""The text of an element of PubMed XML or JATS, which share their inline markup and MathML."""

import re
from xml.etree.ElementTree import Element

from termloom.sources.elements import local_name
from termloom.sources.notes import is_note_mark
from termloom.sources.placeholders import GAP

_SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_EXPONENT = re.compile(r"[-+−–]?\d+")
_TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
_SCRIPTED = frozenset({"msub", "msup", "msubsup", "mover", "munder", "munderover"})
_LAID_OUT = frozenset({"mfrac", "msqrt", "mroot", "mtable", "mfenced"})
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def superscript(before: str, raised: str) -> str:
    """10⁶ is not 106, and a note's number is no part of its word. Ca2+ is as people type it."""
    if is_note_mark(before, raised):
        return ""
    if before[-1:].isdigit() and _EXPONENT.fullmatch(raised.strip()):
        return raised.strip().translate(_SUPERSCRIPTS)
    return raised


def formula_text(math: Element) -> str:
    """A name that is only set as a formula, such as CO2 or α, or else the formula's words."""
    shown = _shown(math)
    is_name = re.fullmatch(r"[\w\s+−-]+", shown) and not re.search(r"[+−]\s*\w", shown)
    # Small Latin letters, and a capital with its index, are variables.
    if is_name and re.search(r"[A-Z].*[A-Z]|[A-Za-z]{3}|[A-Z][a-z]?\d|^[α-ωΑ-Ω]$|^\d+$", shown):
        return shown
    texts = ("".join(text.itertext()).strip() for text in math.iterfind(".//{*}mtext"))
    words = [text for text in texts if re.search(r"[^\W\d_]{3}", text)]
    return " ".join([GAP, *(f"{word} {GAP}" for word in words)])


def _shown(element: Element) -> str:
    name = local_name(element)
    if name in _TOKENS:
        text = (element.text or "").translate(_INVISIBLE_OPERATORS)
        return text if name == "mtext" else text.strip()
    if name == "mspace":
        return " "
    if name in _LAID_OUT:
        return GAP
    if name.startswith("annotation") or name == "mphantom":
        return ""
    names, parts = [local_name(child) for child in element], [_shown(child) for child in element]
    if "mprescripts" in names:
        place = names.index("mprescripts")
        parts = parts[place:] + parts[:place]
    elif name == "msup" and len(parts) == 2:
        parts[1] = superscript(*parts)
    elif name in ("mover", "munder"):
        parts = parts[:1]
    is_variable = name in _SCRIPTED and re.fullmatch(r"[a-z]{2,}|[a-z]\d", "".join(parts))
    return GAP if is_variable else "".join(parts)


def inline_text(element: Element | None) -> str:
    return "" if element is None else " ".join(_inline(element).split())


def _inline(element: Element) -> str:
    text = element.text or ""
    for child in element:
        name = local_name(child)
        if name == "math":
            text += formula_text(child)
        else:
            text += superscript(text, _inline(child)) if name == "sup" else _inline(child)
        text += child.tail or ""
    return text
