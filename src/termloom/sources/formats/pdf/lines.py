"""The lines of one PDF page, each with its place as a reader sees it."""

import re
from collections import defaultdict
from itertools import groupby, pairwise
from operator import eq
from typing import NamedTuple

from termloom.sources.formats.pdf.characters import BOX_HEIGHT, Box, Characters, Face
from termloom.sources.formats.pdf.spelling import FILLER, mended_text
from termloom.sources.notes import NOTE_MARK

# In heights of a character's box: the gap between columns, and that between a table's cells.
COLUMN_GAP, CELL_GAP = 0.75, 1.5
RAISED = 0.15
# The mean width of the letters of a narrow word.
NARROW_LETTER = 0.35
# Text that is drawn again this near, for a bold look or a shadow, is the same text.
OVERPRINT = 0.2
# How many times the size of the text beside it a drop cap is, at least.
DROP_CAP = 1.7
# PDFium gives a hyphen at a line's end as one of these, and leaves out the line break.
_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_WORD = re.compile(rf"[^\s\x01{FILLER}][^\s\x01]*")
_TRIMMED = re.compile(rf"[^\s\x01{FILLER}](?:.*[^\s\x01])?")
_MARKED = re.compile(NOTE_MARK)
_NOTE_NUMBER = re.compile(r"\d{1,3}(?=[A-ZÀ-Þ][a-zß-ÿ]{2})")
_INITIAL = re.compile(r"[“‘„«\"]?[A-ZÀ-Þ]['’]?")
_MOST_IN_A_ROW = 8

# A word, or the whole of a plain line, with the box of its first character.
Word = tuple[re.Match[str], Box]
Run = tuple[str, Face]


class Piece(NamedTuple):
    """A stretch of a line with no wide gap in it."""

    runs: list[Run]
    left: float
    right: float
    baseline: float
    size: float
    first_size: float
    last_size: float

    @property
    def text(self) -> str:
        return "".join([text for text, _ in self.runs])


class Line:
    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces
        self.runs = list(pieces[0].runs)
        for before, piece in pairwise(pieces):
            is_cell = piece.left - before.right > CELL_GAP * BOX_HEIGHT * max(
                before.size, piece.size
            )
            self.runs += [("\t" if is_cell else " ", before.runs[-1][1]), *piece.runs]
        self.text = "".join([text for text, _ in self.runs])
        widest = max(pieces, key=lambda piece: piece.right - piece.left)
        self.baseline, self.size = widest.baseline, widest.size
        self.left, self.right = pieces[0].left, pieces[-1].right


def page_lines(characters: Characters, language: str) -> tuple[list[Line], list[str]]:
    """The upright lines, and the text across them, such as a watermark."""
    text = mended_text(characters, language)
    rows: list[list[Word]] = []
    across = []
    for match in _LINE.finditer(text):
        if not (line := _TRIMMED.search(text, *match.span())):
            continue
        words = [(line, characters.box(line.start()))]
        if characters.slants(line.start()) or characters.slants(line.end() - 1):
            words = _in_words(characters, words)
            slanting = [word for word, _ in words if characters.slants(word.start())]
            across += [_spelt(" ".join(word[0] for word in slanting))] if slanting else []
            words = [(word, box) for word, box in words if not characters.slants(word.start())]
        elif not _is_plain(characters, *words[0]):
            words = _in_words(characters, words)
        if words and rows and _continues_line(characters, rows[-1][-1], words[0]):
            rows[-1][-1:] = _in_words(characters, [rows[-1][-1], *words])
        elif words:
            rows.append(words)
    rows = [
        part for row in _without_overprint(characters, rows) for part in _apart_from_drop_cap(row)
    ]
    return [
        Line([_piece(characters, *piece) for piece in _split(characters, row)]) for row in rows
    ], across


def is_initial(text: str) -> bool:
    return _INITIAL.fullmatch(text) is not None


def _is_plain(characters: Characters, line: re.Match[str], box: Box) -> bool:
    """Whether a line has one font and no wide gap. Finding each word's box takes most time."""
    if not line[0][:-1].isprintable() or "  " in line[0] or not characters.is_one_run(*line.span()):
        return False
    slack = characters.slack(line.start(), line.end(), box)
    return slack is not None and abs(slack) < COLUMN_GAP * box.height


def _in_words(characters: Characters, row: list[Word]) -> list[Word]:
    words = (word for text, _ in row for word in _WORD.finditer(text.string, *text.span()))
    return [(word, characters.box(word.start())) for word in words]


def _continues_line(characters: Characters, last: Word, first: Word) -> bool:
    """PDFium also breaks a line after a raised or lowered character."""
    box = first[1]
    if last[1].bottom >= box.top or box.bottom >= last[1].top:
        return False
    end = characters.box(last[0].end() - 1)
    return abs(box.left - end.right) < max(end.height, box.height) and box.left > last[1].left


def _without_overprint(characters: Characters, rows: list[list[Word]]) -> list[list[Word]]:
    at_height: dict[int, list[list[Word]]] = defaultdict(list)
    kept = []
    for row in rows:
        level = round(row[0][1].bottom)
        near = [
            x
            for at in range(level - 2, level + 3)
            if at in at_height
            for x in at_height[at][-_MOST_IN_A_ROW:]
        ]
        earlier = [word for other in near if _overlap(characters, row, other) for word in other]
        spellings = [word[0] for word, _ in row]
        if earlier or any(map(eq, spellings, spellings[1:])):
            row = _new_words(_in_words(characters, row), _in_words(characters, earlier))
        if row:
            at_height[level].append(row)
            kept.append(row)
    return kept


def _overlap(characters: Characters, one: list[Word], other: list[Word]) -> bool:
    left, right = sorted((one, other), key=lambda row: row[0][1].left)
    return right[0][1].left < characters.box(left[-1][0].end() - 1).right


def _new_words(words: list[Word], earlier: list[Word]) -> list[Word]:
    drawn = {(match[0], round(box.left)) for match, box in earlier}
    new = []
    for match, box in words:
        left, reach = round(box.left), min(int(OVERPRINT * box.height), 10)
        if not any((match[0], left + shift) in drawn for shift in range(-reach, reach + 1)):
            new.append((match, box))
        drawn.add((match[0], left))
    return new


def _apart_from_drop_cap(row: list[Word]) -> list[list[Word]]:
    """A drop cap gets a line of its own, as PDFium may put it before any line that is beside it."""
    if len(row) > 1 and is_initial(row[0][0][0]) and row[0][1].height > DROP_CAP * row[1][1].height:
        return [row[:1], row[1:]]
    return [row]


def _split(characters: Characters, row: list[Word]) -> list[tuple[list[Word], float]]:
    """The words between wide gaps, each group with its right edge."""
    height = row[len(row) // 2][1].height
    gap, letter = COLUMN_GAP * height, NARROW_LETTER * height
    pieces, start = [], 0
    word, box = row[0]
    for number in range(1, len(row)):
        next_word, next_box = row[number]
        # Most words are too close for a gap, which spares asking where they end.
        if next_box.left - box.right > gap + letter * (len(word[0]) - 1):
            right = characters.box(word.end() - 1).right
            if next_box.left - right > gap:
                pieces.append((row[start:number], right))
                start = number
        word, box = next_word, next_box
    return [*pieces, (row[start:], characters.box(row[-1][0].end() - 1).right)]


def _piece(characters: Characters, words: list[Word], right: float) -> Piece:
    first, last = words[0][0], words[-1][0]
    if characters.is_one_run(first.start(), last.end()):
        typical = first
        runs = [(_spelt(" ".join([word[0] for word, _ in words])), characters.face(first.start()))]
        sizes = [characters.size(first.start())] * 3
    else:
        # Not the median, as an aside in small print may take up most of a line.
        typical = sorted(words, key=lambda word: word[1].height)[len(words) * 2 // 3][0]
        runs = _runs(characters, words)
        sizes = [characters.size(word.start()) for word in (typical, first, last)]
    # A font's own superscript digits are not raised, so a note is known by how its line starts.
    if number := _NOTE_NUMBER.match(runs[0][0]):
        runs[0] = (f"{number[0]} {runs[0][0][number.end() :]}", runs[0][1])
    return Piece(runs, words[0][1].left, right, characters.baseline(typical.start()), *sizes)


def _runs(characters: Characters, words: list[Word]) -> list[Run]:
    def face(word: Word) -> Face:
        match = word[0]
        # A bracket or a quotation mark before a word is often in another font than the word.
        return characters.face(match.start() + (len(match[0]) > 2 and match[0][0] in '([“‘„«"'))

    runs = [
        (_spelt(" ".join(_without_note_mark(characters, *word) for word in alike)) + " ", face_)
        for face_, alike in groupby(words, face)
    ]
    return [*runs[:-1], (runs[-1][0][:-1], runs[-1][1])]


def _without_note_mark(characters: Characters, word: re.Match[str], box: Box) -> str:
    text = word[0]
    mark = _MARKED.search(text) if text[-1].isdigit() else None
    if mark and characters.box(word.end() - 1).bottom > box.bottom + RAISED * box.height:
        return text[: mark.start("mark")]
    return text


def _spelt(text: str) -> str:
    return text.replace("\x02", "-").replace("\ufffe", "-").replace(FILLER, "")
