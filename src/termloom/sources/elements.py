"""Reading XML a piece at a time, with no entities and nothing fetched."""

import re
from collections.abc import Iterator
from typing import Any, cast
from xml.etree.ElementTree import Element, XMLPullParser, fromstring

from termloom.sources.records import UnreadableError

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CHUNK = 100_000


def events(text: str) -> Iterator[tuple[bool, str, Element]]:
    """Whether an element starts or ends, its name with no namespace, and the element."""
    _refuse_entities(text)
    parser: Any = XMLPullParser(["start", "end"])
    text = text.lstrip()
    for start in range(0, len(text), _CHUNK):
        parser.feed(text[start : start + _CHUNK])
        for event, element in parser.read_events():
            yield event == "start", local_name(element), cast(Element, element)
    parser.close()


def whole_tree(text: str) -> Element:
    """The root element. This is much faster than `events`, but holds everything in memory."""
    _refuse_entities(text)
    return fromstring(text.lstrip())


def _refuse_entities(text: str) -> None:
    if "<!ENTITY" in text:
        raise UnreadableError("it defines XML entities, which can hide a bomb; expand them first")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def start_lines(text: str, names: str) -> Iterator[int]:
    """The line of each start tag whose name matches `names`. The parser does not tell them."""
    tags = rf"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)|(?:\w+:)?({names})[\s/>])"
    line, place = 1, 0
    for tag in re.finditer(tags, text, re.DOTALL):
        if tag[1]:
            line, place = line + text.count("\n", place, tag.start()), tag.start()
            yield line
