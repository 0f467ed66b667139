"""Putting a page's lines in the order in which they are read, where the file has another."""

from collections import Counter
from itertools import groupby, pairwise
from statistics import median

import polars as pl

from termloom.sources.formats.pdf.lines import DROP_CAP, Line, Piece, is_initial
from termloom.text.frequencies import zipf

# In font sizes.
NARROWEST_COLUMN = 8
# In points. The lines of a column start this near to each other.
ALIGNED = 3
# Of a column's lines, the share that start in mid-sentence. A table's cells seldom do.
RUNNING_ON = 0.25
# The share of a column's width that its usual line fills.
FILLED = 0.75
_MOST_GUTTERS = 4
_MOST_DROP_CAPS = 20
_ONE_LETTER_WORDS = set("AEIOUYÀ")
# On the Zipf scale. A word this much rarer than its own ending is a typing mistake.
_MISTAKE = 2.5


def in_columns(lines: list[Line]) -> list[Line]:
    """Some programs draw a page row by row, straight across its columns."""
    pieces = (piece for line in lines for piece in line.pieces)
    starts = Counter(
        round(right.left)
        for left, right in pairwise(pieces)
        if left.right < right.left
        and abs(left.baseline - right.baseline) < 1.5 * left.size
        and _is_wide(left)
        and _is_wide(right)
    )
    for start in sorted(dict(starts.most_common(_MOST_GUTTERS)), reverse=True):
        lines = _parted_at(lines, start - ALIGNED)
    return lines


def _is_wide(piece: Piece) -> bool:
    return piece.right - piece.left > NARROWEST_COLUMN * piece.size


def _parted_at(lines: list[Line], gutter: float) -> list[Line]:
    def crosses(line: Line) -> bool:
        return any(piece.left < gutter < piece.right for piece in line.pieces)

    ordered: list[Line] = []
    for crossing, group in groupby(lines, crosses):
        band = list(group)
        sides = [
            (
                [x for x in line.pieces if x.left < gutter],
                [x for x in line.pieces if x.left >= gutter],
            )
            for line in band
        ]
        # Short lines above the columns, such as headings, say nothing about them.
        first = next((number for number, (_, right) in enumerate(sides) if right), 0)
        left = [Line(pieces) for pieces, _ in sides if pieces]
        right = [Line(pieces) for _, pieces in sides if pieces]
        beside = left[max(0, first - 1) :]
        is_prose = not crossing and _is_column(beside) and _is_column(right)
        ordered += left + right if is_prose else band
    return ordered


def _is_column(lines: list[Line]) -> bool:
    if len(lines) < 2:
        return False
    texts = [line.text for line in lines]
    lengths = sorted(map(len, texts))
    running_on = sum(
        not above.endswith(tuple(".!?:")) and text[0].isalpha() and not text[0].isupper()
        for above, text in pairwise(texts)
    )
    return (
        median(line.right - line.left for line in lines) > NARROWEST_COLUMN * lines[0].size
        and median(lengths) >= FILLED * lengths[len(lengths) * 4 // 5]
        and running_on >= RUNNING_ON * (len(lines) - 1)
    )


def with_drop_caps(lines: list[Line], language: str) -> list[Line]:
    """Join each drop cap to the highest of the lines beside it."""
    caps = sorted((x for x in lines if is_initial(x.text)), key=lambda x: -x.size)
    for cap in caps[:_MOST_DROP_CAPS]:
        beside = [
            line
            for line in lines
            if cap.size > DROP_CAP * line.size
            and -line.size < line.left - cap.right < 1.5 * line.size
            and -line.size < line.baseline - cap.baseline < 0.8 * cap.size
        ]
        if beside:
            line = max(beside, key=lambda line: line.baseline)
            first, *others = line.pieces
            (text, face), *runs = first.runs
            space = " " * _is_own_word(cap.text[-1], text, language)
            first = first._replace(runs=[(cap.text + space + text, face), *runs], left=cap.left)
            lines = [Line([first, *others]) if x is line else x for x in lines if x is not cap]
    return lines


def _is_own_word(letter: str, text: str, language: str) -> bool:
    """The page does not show whether "A" starts "A heat pump" or "After"."""
    if letter not in _ONE_LETTER_WORDS:
        return False
    rest = text.partition(" ")[0].strip(".,;:").lower()
    joined, alone = zipf(pl.Series([letter.lower() + rest, rest]), language)
    return alone > joined + _MISTAKE
