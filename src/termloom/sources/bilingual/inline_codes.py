"""The text of a TMX or XLIFF segment, without the codes that stand for its original formatting."""

import re
from xml.etree.ElementTree import Element

from termloom.sources.elements import local_name
from termloom.sources.placeholders import GAP

_PAIRED = frozenset({"bpt", "ept", "it", "bx", "ex", "sc", "ec", "sm", "em"})
_ALONE = frozenset({"ph", "ut", "x", "cp"})
_OBJECT = "\ufffc"
# With a space on each side, a code stands where a word would: a variable, an icon or a link.
_AS_WORD = re.compile(rf"(?<=\S\s){_OBJECT}+(?=\s+\S|[.,;:!?])")
_BREAK = re.compile(r"\b(?:lb|br|tab|linebreak|line-break)\d*\b|\\(?:n|line\b|par\b|tab\b)", re.I)
# Formatting, bookmarks and optional hyphens take no room, and may stand inside a word.
_NO_ROOM = re.compile(
    r"^(?:</?(?:[a-z]\d+|b|i|u|em|strong|span|font|cf)\b[^<>]*>|\\-|\xad)$|soft-?hyphen|bookmark",
    re.I,
)


def segment_text(segment: Element) -> str:
    """Text inside a code, such as a footnote or an image's description, follows the segment."""
    if not len(segment):
        return segment.text or ""
    subflows: list[str] = []
    text = _AS_WORD.sub(GAP, _text(segment, subflows)).replace(_OBJECT, " ")
    return "\n\n".join([text, *subflows])


def attribute(element: Element, name: str) -> str:
    """An attribute's value in any namespace, as each tool has its own."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _text(element: Element, subflows: list[str]) -> str:
    pieces = [element.text or ""]
    for child in element:
        name = local_name(child)
        if name in _PAIRED or name in _ALONE:
            subflows += map(segment_text, child.findall("{*}sub"))
            pieces.append(_stand_in(child) if name in _ALONE else "")
        elif name == "sub":
            subflows.append(segment_text(child))
        elif not _is_deleted(child):
            pieces.append(_text(child, subflows))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _stand_in(code: Element) -> str:
    native = code.text or ""
    kind = " ".join(code.get(name, "") for name in ("type", "ctype", "subType", "equiv-text"))
    if _BREAK.search(f"{kind} {native}"):
        return "\n"
    return "" if _NO_ROOM.search(native) else _OBJECT


def _is_deleted(mark: Element) -> bool:
    """A tracked deletion, as Trados or memoQ marks it."""
    return mark.get("mtype") == "x-sdl-deleted" or attribute(mark, "tctype") == "del"
