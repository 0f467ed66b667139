"""What a reader says about its text besides the words: their role, their page and their line.

A reader puts markers in `Record.text`, anywhere, even inside a word:

    Record(at_page(3) + marked("Pumps", Markup.HEADING) + "\\n\\nA " + marked("rotor", ...))

They never change the normalised text, and become columns of DOCUMENTS (see places.py). A marker
is neither white space nor a letter, so test `without_markers(text)` for being blank, or for how
it starts or ends. Markers in `Record.title` are dropped.
"""

import re
from enum import IntFlag
from functools import cache

from termloom.text.markers import LEAD, without_markers

__all__ = ["Markup", "at_line", "at_page", "marked", "with_stated_lines", "without_markers"]


class Markup(IntFlag):
    HEADING = 1
    EMPHASIS = 2
    DEFINED_TERM = 4
    CODE = 8  # inline code; a reader leaves blocks of code out


# A marker's label is one of these, and then a number. An empty label is a line break of the file.
PAGE, LINE, OPEN, CLOSE, BLOCK = "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4", "\ufdd5"
DIGITS = {str(digit): chr(0xFDE0 + digit) for digit in range(10)}
_TO_LABEL = str.maketrans(DIGITS)
_FROM_LABEL = str.maketrans({label: digit for digit, label in DIGITS.items()})
_LINE_CHANGE = re.compile(f"\\r{{0,2}}\\n|\\r|{LEAD}{LINE}([{''.join(DIGITS.values())}]+)")


def marked(text: str, markup: Markup) -> str:
    """Marks may be nested, and joined with `|`. White space at the edges stays outside."""
    if not (words := text.strip()):
        return text
    opening, closing = _markers_around(markup)
    return text.replace(words, opening + words + closing, 1)


@cache
def _markers_around(markup: Markup) -> tuple[str, ...]:
    return tuple("".join(_marker(side, kind.value) for kind in markup) for side in (OPEN, CLOSE))


def at_page(number: int) -> str:
    """What follows is on this page or slide, counted from 1."""
    return _marker(PAGE, number)


def at_line(number: int) -> str:
    """What follows is on this line of the file, counted from 1.

    A record on one line needs only `Record.line`. One that keeps the file's own line breaks sets
    `Record.verbatim`, and its lines are counted on from `Record.line` and from each such marker.
    """
    return _marker(LINE, number)


def in_block(number: int) -> str:
    """What follows is in this block of `Record.layout`, counted from 1. With 0, it is in none."""
    return _marker(BLOCK, number)


def with_stated_lines(text: str, first: int = 1) -> str:
    """Start each line with `at_line`, for a reader that goes on to drop or join some."""
    number = first

    def stated(change: re.Match[str]) -> str:
        nonlocal number
        number = int(change[1].translate(_FROM_LABEL)) if change[1] else number + 1
        return change[0] if change[1] else change[0] + at_line(number)

    return at_line(first) + _LINE_CHANGE.sub(stated, text)


def _marker(kind: str, number: int) -> str:
    return LEAD + kind + str(number).translate(_TO_LABEL)
