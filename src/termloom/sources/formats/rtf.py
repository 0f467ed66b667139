"""Rich Text Format, read by the same rules as a Word document."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from termloom.sources import limits
from termloom.sources.fonts import PRIVATE_USE
from termloom.sources.office.style_names import GENERATED_LIST_FIELD, roles
from termloom.sources.records import Content, Record, UnreadableError
from termloom.sources.styled_text import SPACED_GAP, Style, StyledText

_TOKEN = re.compile(
    rb"(?P<text>[^\\{}\r\n]+)|\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<hex>(?:\\'[0-9a-fA-F]{2})+)|\\(?P<symbol>.)|(?P<brace>[{}])",
    re.DOTALL,
)
_CHARACTERS = {
    **{"line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "_": "-"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **dict.fromkeys(["~", "emspace", "enspace", "qmspace"], " "),
}
_PARAGRAPH_ENDS = {"par", "\n", "\r", "cell", "nestcell", "row", "sect", "page"}
_SWITCHES = {"b": "bold", "i": "italic", "v": "hidden", "super": "raised"}
# Groups that hold no text of the document. So does each that starts with \*, unless it is named
# in _ASIDES or _COLLECTED, or is the shape around a text box.
_SKIPPED = {
    *("info", "colortbl", "pict", "sp", "shprslt", "nonshppict", "nonesttables", "listtext"),
    *("pntext", "xe", "tc", "annotation", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc"),
    *(kind + pages for kind in ("header", "footer") for pages in ("", "l", "r", "f")),
}
_ASIDES = {"footnote", "shptxt"}
_COLLECTED = {"fonttbl", "stylesheet", "fldinst"}
_READ_WHEN_STARRED = {*_ASIDES, *_COLLECTED, "shpinst", "cs"}
_DOCUMENT_ENCODINGS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_FONT_ENCODINGS = {
    **{2: "latin-1", 77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950"},
    **{161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256"},
    **{0: "cp1252", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"},
}

_SYMBOL_FIELD = re.compile(r'\s*SYMBOL (\d{1,3}) .*?\\f "([^"]+)"')


def read(content: Content) -> Iterator[Record]:
    if not re.match(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", content.data):
        raise UnreadableError("it is not RTF; give it its right extension")
    reader = _Reader()
    complete = reader.read(content.data[content.data.index(b"{") :])
    yield Record(reader.text.marked_text())
    if not complete:
        yield Record(fault="it is cut short, and was read as far as it goes; fetch it again")


@dataclass
class _Group:
    """What holds between a pair of braces. An inner group starts as a copy of the outer one."""

    style: Style = field(default_factory=Style)
    font: int | None = None
    roles: dict[str, bool] = field(default_factory=dict)  # from the paragraph's style
    character_roles: dict[str, bool] = field(default_factory=dict)
    destination: str = "text"  # or "skipped", or one of _COLLECTED
    deleted: bool = False
    drop_cap: bool = False
    fallback_length: int = 1  # the characters that follow each \u for old readers
    is_aside: bool = False


class _Reader:
    def __init__(self) -> None:
        self.text = StyledText()
        self._group = _Group()
        self._outer: list[_Group] = []
        self._encoding, self._default_font = "cp1252", 0
        self._font_names: dict[int | None, str] = {}
        self._font_encodings: dict[int | None, str] = {}
        self._style_names: dict[int, str] = {}
        self._style_number = 0
        self._instruction = ""
        # A character may take two bytes, or two \u words, so decoding waits for the last.
        self._bytes, self._utf16 = bytearray(), bytearray()
        self._to_skip = 0
        self._starred = False

    def read(self, data: bytes) -> bool:
        """False if the data ends before the document does."""
        place = 0
        while token := _TOKEN.search(data, place):
            place, kind = token.end(), token.lastgroup
            if kind == "text":
                self._add_bytes(token[0])
            elif kind == "hex":
                self._add_bytes(bytes.fromhex(token[0].replace(b"\\'", b"").decode()))
            elif token["symbol"] in (b"\\", b"{", b"}"):
                self._add_bytes(token["symbol"])
            elif kind == "brace":
                if not self._brace(opens=token[0] == b"{"):
                    return True
            elif token["word"] == b"bin":
                place += max(0, int(token["number"] or 0))
            else:
                word = (token["word"] or token["symbol"]).decode("latin-1")
                self._control(word, int(token["number"]) if token["number"] else None)
        self._flush()
        return False

    def _brace(self, *, opens: bool) -> bool:
        """False at the brace that ends the document."""
        self._flush()
        self._to_skip = 0
        if opens:
            self._outer.append(self._group)
            limits.check_nesting(len(self._outer))
            self._group = replace(self._group, is_aside=False)
        else:
            if self._group.is_aside:
                self.text.end_aside()
            self._group = self._outer.pop()
        return bool(self._outer)

    def _add_bytes(self, data: bytes) -> None:
        data, self._to_skip = data[self._to_skip :], max(0, self._to_skip - len(data))
        if data and self._group.destination != "skipped":
            if self._utf16:
                self._flush()
            self._bytes += data

    def _flush(self) -> None:
        if self._bytes:
            encoding = self._font_encodings.get(self._font(), self._encoding)
            self._add(self._bytes.decode(encoding, "replace"))
            self._bytes.clear()
        if self._utf16:
            self._add(self._utf16.decode("utf-16-le", "replace"))
            self._utf16.clear()

    def _font(self) -> int:
        return self._default_font if self._group.font is None else self._group.font

    def _add(self, text: str, font: str | None = None) -> None:
        group = self._group
        if group.destination == "fonttbl":
            self._font_names[group.font] = self._font_names.get(group.font, "") + text.rstrip(";")
        elif group.destination == "stylesheet":
            self._style_names[self._style_number] = re.split("[,;]", text)[0]
        elif group.destination == "fldinst":
            self._instruction += text
        elif group.destination == "text" and not group.deleted:
            font = font or self._font_names.get(self._font(), "").strip()
            settings: dict = group.roles | group.character_roles
            self.text.add(text, group.style._replace(font=font, **settings))

    def _control(self, word: str, number: int | None) -> None:
        group, starred, self._starred = self._group, self._starred, word == "*"
        if group.destination == "skipped":
            return
        if word == "u" and number is not None:
            if self._bytes:
                self._flush()
            self._utf16 += (number % 0x10000).to_bytes(2, "little")
            self._to_skip = group.fallback_length
            return
        self._flush()
        if word == "mmath":
            self._add(SPACED_GAP, font="Math")
        if word in _SKIPPED or word == "mmath" or (starred and word not in _READ_WHEN_STARRED):
            group.destination = "skipped"
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word in _PARAGRAPH_ENDS:
            self._end_paragraph(word)
        elif word in _COLLECTED:
            group.destination, self._instruction = word, ""
        elif word in _ASIDES and not group.is_aside:
            group.is_aside = True
            self.text.start_aside()
        elif word == "fldrslt":
            self._field_result()
        else:
            self._format(word, number)

    def _end_paragraph(self, word: str) -> None:
        group = self._group
        joins_next = word == "par" and (group.deleted or group.style.hidden or group.drop_cap)
        if group.destination == "text" and not joins_next:
            self.text.end_paragraph()
            self.text.page += word == "page"

    def _field_result(self) -> None:
        if symbol := _SYMBOL_FIELD.match(self._instruction):
            self._add(chr(PRIVATE_USE + int(symbol[1])), font=symbol[2])
        if symbol or GENERATED_LIST_FIELD.match(self._instruction):
            self._group.destination = "skipped"

    def _format(self, word: str, number: int | None) -> None:
        group = self._group
        if word in _SWITCHES:
            switch: dict = {_SWITCHES[word]: number != 0}
            group.style = group.style._replace(**switch)
        elif word in ("nosupersub", "sub"):
            group.style = group.style._replace(raised=False)
        elif word == "deleted":
            group.deleted = number != 0
        elif word == "plain":
            group.style, group.font, group.deleted, group.character_roles = Style(), None, False, {}
        elif word == "pard":
            group.roles, group.drop_cap = {}, False
        elif word in _DOCUMENT_ENCODINGS:
            self._encoding = _DOCUMENT_ENCODINGS[word]
        elif number is not None:
            self._set_number(word, number)

    def _set_number(self, word: str, number: int) -> None:
        group = self._group
        if word == "f":
            group.font = number
        elif word in ("s", "cs", "ts", "ds") and group.destination == "stylesheet":
            self._style_number = number
        elif word == "s":
            group.roles = roles(self._style_names.get(number, ""))
        elif word == "cs":
            group.character_roles = roles(self._style_names.get(number, ""))
        elif word == "outlinelevel":
            group.roles = group.roles | {"heading": number < 9}
        elif word == "dropcapli":
            group.drop_cap = number > 0
        elif word == "uc":
            group.fallback_length = max(0, number)
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in _FONT_ENCODINGS:
            self._font_encodings[group.font] = _FONT_ENCODINGS[number]
        elif word == "ansicpg" and number:
            self._encoding = codecs.lookup("mac_roman" if number == 10_000 else f"cp{number}").name
