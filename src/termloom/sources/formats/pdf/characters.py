"""The characters of one PDF page, with the place and the font of each."""

import re
from collections import Counter
from ctypes import byref, c_double, create_string_buffer
from functools import cache, lru_cache
from math import atan2, degrees, hypot
from struct import Struct
from typing import NamedTuple

from pypdfium2 import PdfPage, raw

from termloom.sources.fonts import is_monospaced

# In degrees. The lines of a scan slant by less.
SLANT = 20
# A character's box is about this many times as high as its font's size.
BOX_HEIGHT = 1.15
# The width of a space, in heights of a box.
SPACE = 0.23
_LIGATURE = re.compile("f[fil]")
_RECTANGLE = Struct("4f")
# The short names are TeX's fonts.
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi(?!um)|^(?:cm|sf|ec)(?:ss)?(?:bx|sx|b\d)")
_ITALIC = re.compile(r"(?i)^(?!.*math).*(?:ital|obli|-it$)|^(?:cm|sf|ec)(?:bx)?(?:ti|sl)\d")


class Box(NamedTuple):
    """The fields are in the order of PDFium's rectangle, whose bytes they are read from."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.top - self.bottom


class Face(NamedTuple):
    bold: bool = False
    italic: bool = False
    monospaced: bool = False


class Characters:
    """A page's text, read with the page turned so that most of it is upright."""

    def __init__(self, page: PdfPage) -> None:
        self._rectangle, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._pointer = byref(self._rectangle)
        self._name, self._x, self._y = create_string_buffer(128), c_double(), c_double()
        self._widths: dict[tuple[str, float], dict[str, float]] = {}
        self._load(page)
        places = range(0, len(self.text), len(self.text) // 20 + 1)
        turns = Counter(round(self._angle(at) / 90) % 4 for at in places if self.text[at].strip())
        self._turn = 90 * max(turns, key=turns.__getitem__, default=0)
        if self._turn != page.get_rotation():  # PDFium orders words as they are displayed
            page.set_rotation(self._turn)
            self._load(page)
        self.page = self._upright(*page.get_bbox())
        # The ends of a line are asked about several times, and each call to PDFium is slow.
        self.box, self.font = cache(self._box), cache(self._font)
        self.is_one_run = cache(self._is_one_run)

    def _box(self, place: int) -> Box:
        # This is called for each word, so it avoids pypdfium2's method and Box's constructor.
        raw.FPDFText_GetLooseCharBox(self._raw, place, self._pointer)
        box = tuple.__new__(Box, _RECTANGLE.unpack(self._rectangle))
        return self._upright(box.left, box.bottom, box.right, box.top) if self._turn else box

    def baseline(self, place: int) -> float:
        raw.FPDFText_GetCharOrigin(self._raw, place, self._x, self._y)
        x, y = self._x.value, self._y.value
        return self._upright(x, y, x, y).bottom if self._turn else y

    def size(self, place: int) -> float:
        """The font's size on the page. Boxes differ in height between fonts of one size."""
        raw.FPDFText_GetMatrix(self._raw, place, matrix := self._matrix)
        size = raw.FPDFText_GetFontSize(self._raw, place) * hypot(matrix.c, matrix.d)
        height = self.box(place).height
        # A bitmap font may have a scale of its own.
        return size if height / 3 < size < height * 5 else max(height / BOX_HEIGHT, 1.0)

    def _font(self, place: int) -> str:
        self._name.value = b""
        raw.FPDFText_GetFontInfo(self._raw, place, self._name, len(self._name), None)
        # A subset of a font has a prefix such as "ABCDEF+".
        return self._name.value.decode("latin-1").rpartition("+")[2]

    def face(self, place: int) -> Face:
        return _face(self.font(place))

    def _is_one_run(self, start: int, end: int) -> bool:
        """Whether these characters were drawn in one go, and so in one font and size."""
        return raw.FPDFText_CountRects(self._raw, start, end - start) == 1

    def slack(self, start: int, end: int, first: Box) -> float | None:
        """How much wider a run is than its letters and ordinary spaces, if that can be told."""
        text, font = self.text[start:end], self.font(start)
        widths = self._widths.setdefault(
            (font, round(first.height, 1)), {" ": SPACE * first.height}
        )
        try:
            natural = sum(map(widths.__getitem__, text))
        except KeyError:
            # Each letter of a ligature has the box of the whole, and fonts with no name look alike.
            if not font or _LIGATURE.search(text):
                return None
            for letter in set(text) - widths.keys():
                box = self.box(start + text.index(letter))
                widths[letter] = box.right - box.left
            natural = sum(map(widths.__getitem__, text))
        return self.box(end - 1).right - first.left - natural

    def slants(self, place: int) -> bool:
        return SLANT < (self._angle(place) - self._turn) % 360 < 360 - SLANT

    def _load(self, page: PdfPage) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        self.text, count = self._page.get_text_range(), self._page.count_chars()
        if len(self.text) != count:  # boxes are found by a character's place
            codes = (raw.FPDFText_GetUnicode(self._raw, place) for place in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)

    def _angle(self, place: int) -> float:
        raw.FPDFText_GetMatrix(self._raw, place, self._matrix)
        return degrees(atan2(self._matrix.b, self._matrix.a))

    def _upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        for _ in range(self._turn // 90):
            left, bottom, right, top = bottom, -right, top, -left
        return Box(left, top, right, bottom)


@lru_cache(1_000)
def _face(font: str) -> Face:
    return Face(bool(_BOLD.search(font)), bool(_ITALIC.search(font)), is_monospaced(font))
