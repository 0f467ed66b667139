"""XML, whose root says which kind it is."""

import re
from collections.abc import Iterator
from html import escape, unescape
from importlib import import_module

from termloom.sources.decoding import decode
from termloom.sources.elements import events
from termloom.sources.records import Content, Record, UnreadableError
from termloom.sources.sniffing import XML_READERS

# Word's line break, page break, non-breaking hyphen and optional hyphen reach memories as these.
_WORD_CONTROLS = {0x0B: "&#10;", 0x0C: "&#10;&#10;", 0x1E: "-", 0x1F: ""}
_CONTROLS = [chr(code) for code in (*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF)]
_CDATA = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
_REFERENCE = re.compile(
    r"&(?!(?:amp|lt|gt|quot|apos);)(?:#(\d{1,7});|#[xX]([\da-fA-F]{1,6});|\w+;)?"
)


def read(content: Content) -> Iterator[Record]:
    text = repaired(decode(content))
    _, root, _ = next(events(text))
    if root not in XML_READERS:
        raise UnreadableError(
            f"it is XML of the kind <{root}>, which has no reader; export it as HTML, DOCX or XLIFF"
        )
    reader = import_module(f"{__package__}.{XML_READERS[root]}")
    yield from reader.read(content) if root == "html" else reader.records(text, content)


def repaired(text: str) -> str:
    """Mend what real files hold and XML forbids: control characters, HTML's entities, a bare &."""
    for control in _CONTROLS:
        if control in text:
            text = text.replace(control, _WORD_CONTROLS.get(ord(control), " "))
    parts = _CDATA.split(text) if "<![CDATA[" in text else [text]
    parts[::2] = [_REFERENCE.sub(_allowed_reference, part) for part in parts[::2]]
    return "".join(parts)


def _allowed_reference(reference: re.Match[str]) -> str:
    decimal, hexadecimal = reference.groups()
    if not (decimal or hexadecimal):
        return escape(unescape(reference[0]))
    code = int(decimal) if decimal else int(hexadecimal, 16)
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF or chr(code) in _CONTROLS:
        return _WORD_CONTROLS.get(code, " ")
    return f"&#{code};"
