"""The lines of one PDF page, each with its place as a reader sees it."""

import re
from collections import Counter
from math import atan2, degrees
from typing import NamedTuple

from pypdfium2 import PdfPage, raw

from termloom.sources.notes import NOTE_MARK

# In line heights.
CELL_GAP, RAISED = 1.5, 0.15
# In degrees. The lines of a scan slant by less.
SLANT = 20
# PDFium gives a hyphen at a line's end as one of these, and leaves out the line break.
_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_WORD = re.compile(r"[^\s\x01]+")
_MARKED = re.compile(NOTE_MARK)

Word = re.Match[str]
Box = tuple[float, float, float, float]  # left, bottom, right, top


class Line(NamedTuple):
    text: str
    bottom: float
    height: float


class Characters:
    """A page's text, read with the page turned so that most of it is upright."""

    def __init__(self, page: PdfPage) -> None:
        self._rectangle, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._load(page)
        places = range(0, len(self.text), len(self.text) // 20 + 1)
        turns = Counter(round(self._angle(at) / 90) % 4 for at in places if self.text[at].strip())
        self._turn = 90 * max(turns, key=turns.__getitem__, default=0)
        if self._turn != page.get_rotation():  # PDFium orders words as they are displayed
            page.set_rotation(self._turn)
            self._load(page)
        _, self.foot, _, self.head = self._upright(*page.get_bbox())

    def box(self, place: int) -> Box:
        # This is called for each word, and pypdfium2's own method takes twice as long.
        raw.FPDFText_GetLooseCharBox(self._page.raw, place, box := self._rectangle)
        return self._upright(box.left, box.bottom, box.right, box.top)

    def slants(self, word: Word) -> bool:
        return SLANT < (self._angle(word.start()) - self._turn) % 360 < 360 - SLANT

    def _load(self, page: PdfPage) -> None:
        self._page = page.get_textpage()
        self.text, count = self._page.get_text_range(), self._page.count_chars()
        if len(self.text) != count:  # boxes are found by a character's place
            codes = (raw.FPDFText_GetUnicode(self._page, place) for place in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)

    def _angle(self, place: int) -> float:
        raw.FPDFText_GetMatrix(self._page.raw, place, self._matrix)
        return degrees(atan2(self._matrix.b, self._matrix.a))

    def _upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        for _ in range(self._turn // 90):
            left, bottom, right, top = bottom, -right, top, -left
        return left, bottom, right, top


def page_lines(characters: Characters) -> tuple[list[Line], list[str]]:
    """The upright lines, and the text across them, such as a watermark."""
    lines: list[list[Word]] = []
    across = []
    for match in _LINE.finditer(characters.text):
        words = list(_WORD.finditer(characters.text, *match.span()))
        if words and (characters.slants(words[0]) or characters.slants(words[-1])):
            across.append(" ".join(word[0] for word in words if characters.slants(word)))
            words = [word for word in words if not characters.slants(word)]
        if words and lines and _continues_line(characters, lines[-1][-1], words[0]):
            lines[-1] += words
        elif words:
            lines.append(words)
    return [_line(characters, words) for words in lines], list(map(_with_hyphens, across))


def _continues_line(characters: Characters, last: Word, first: Word) -> bool:
    """PDFium also breaks a line after a raised or lowered character."""
    _, low, right, high = characters.box(last.end() - 1)
    left, bottom, _, top = characters.box(first.start())
    return low < top and bottom < high and abs(left - right) < max(high - low, top - bottom)


def _line(characters: Characters, words: list[Word]) -> Line:
    boxes = [characters.box(word.start()) for word in words]
    height = sorted(top - bottom for _, bottom, _, top in boxes)[len(boxes) // 2]
    spellings = [word[0] for word in words]
    for number, word in enumerate(words):
        mark = None if word[0].isalpha() else _MARKED.search(word[0])
        if mark and characters.box(word.end() - 1)[1] > boxes[number][1] + RAISED * height:
            spellings[number] = word[0][: mark.start("mark")]
    text = spellings[0]
    for number, before in enumerate(words[:-1], 1):
        left = boxes[number][0] - CELL_GAP * height
        # Most words are too close for a gap, which spares asking where they end.
        wide = left - boxes[number - 1][2] > 0.2 * (len(before[0]) - 1) * height
        parted = wide and left > characters.box(before.end() - 1)[2]
        text += ("\t" if parted else " ") + spellings[number]
    return Line(_with_hyphens(text), boxes[len(boxes) // 2][1], height)


def _with_hyphens(text: str) -> str:
    return text.replace("\x02", "-").replace("\ufffe", "-")
