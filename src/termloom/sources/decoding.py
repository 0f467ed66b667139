"""Bytes to text."""

import re

from termloom.sources.records import Content, UnreadableError
from termloom.text.markers import without_markers

_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\x7f\ufffd]")
_SAMPLE = 4_000
_MOST_CONTROL = 0.05


def decode(content: Content, *, html: bool = False, declared: str | None = None) -> str:
    """`declared` is the encoding that a web server names."""
    from bs4.dammit import UnicodeDammit

    data, encoding = content.data, content.options.encoding
    try:
        if encoding:
            text = data.decode(encoding).removeprefix("\ufeff")
        else:
            # UTF-16 with no byte order mark, and ISO-2022-JP, would pass for UTF-8.
            utf8 = None if b"\0" in data[:16] or b"\x1b$B" in data else "utf-8"
            likely = list(filter(None, [utf8, declared]))
            text = UnicodeDammit(data, user_encodings=likely, is_html=html).unicode_markup or ""
    except UnicodeDecodeError as error:
        raise UnreadableError(
            f"byte {error.start} is not {encoding}; correct --encoding or leave it out"
        ) from None
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(2, _MOST_CONTROL * len(sample)):
        raise UnreadableError("it holds binary data, not text; give it its right extension")
    # Markdown and MEDLINE give spaces a meaning, and text pasted from the web has these for them.
    return without_markers(text).replace("\xa0", " ")
