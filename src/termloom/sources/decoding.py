"""Bytes to text."""

import codecs
import re

from termloom.sources.records import Content, UnreadableError
from termloom.text.markers import without_markers

_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\x7f\ufffd]")
_SAMPLE = 4_000
_MOST_CONTROL = 0.05
_WESTERN = re.compile("[À-ÿ‘’“”–]")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("as_windows_1252", _as_windows_1252)


def decode(content: Content, *, html: bool = False, declared: str | None = None) -> str:
    """`declared` is the encoding that a web server names."""
    from bs4.dammit import UnicodeDammit

    data, encoding = content.data, content.options.encoding
    try:
        if encoding:
            text = data.decode(encoding).removeprefix("\ufeff")
        elif (damaged := _utf8_with_stray_bytes(data)) is not None:
            text = damaged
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


def _utf8_with_stray_bytes(data: bytes) -> str | None:
    """UTF-8 to which some Windows-1252 was added. Detectors give one encoding for a whole file."""
    valid = data.decode(errors="ignore")
    stray = len(data) - len(valid.encode())
    if not stray or b"\0" in data[:16]:
        return None
    # Other encodings are valid UTF-8 only by chance: seldom, and hardly ever as Western letters.
    wide = len(valid) - len(valid.encode("ascii", "ignore"))
    if wide > 2 * stray or (2 * len(_WESTERN.findall(valid)) > wide and 5 * stray < len(data)):
        return data.decode("utf-8-sig", "as_windows_1252")
    return None
