"""Mending words that a PDF draws in pieces, or with characters other than those it shows.

A character's box is found by its place in the text, so each character keeps its place. One that
is removed becomes FILLER, which is dropped when the lines are made.
"""

import re
import unicodedata
from collections import defaultdict
from itertools import chain

import polars as pl

from termloom.sources.fonts import as_shown
from termloom.sources.formats.pdf.characters import Characters
from termloom.text.frequencies import zipf

FILLER = "\x03"
# In heights of a character's box. Letters that are closer have no space between them.
TOUCHING = 0.1
_COMBINING = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304"
        "\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}]")
# A font that does not name its characters gives control codes for its ligatures. These are the
# usual ones in TeX's fonts.
_USUAL_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x19\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄßﬀﬁﬂﬃﬄ", strict=True))
_CODES = "".join(_USUAL_LIGATURES)
_LIGATURE_CODE = re.compile(f"[{_CODES}](?:(?=[a-z])|(?<=[a-z].))")
_PRIVATE_USE = re.compile("[\uf020-\uf0ff]")
_LINE_BREAK = re.compile(r"\r\n(?<=\S..)(?=\S)", re.DOTALL)
_SKIPPED = " \r\n" + FILLER
# In characters.
_FURTHEST_NEIGHBOUR, _LONGEST_LINE, _LONGEST_WORD = 8, 150, 30


def mended_text(characters: Characters, language: str) -> str:
    text = characters.text
    letters = list(text)
    for found in _PRIVATE_USE.finditer(text):
        letters[found.start()] = as_shown(found[0], characters.font(found.start()))
    for places in _ligature_codes(characters):
        ligature = _likeliest_ligature(text, places, language)
        for place in places:
            letters[place] = ligature
    accents = [found.start() for found in _ACCENT.finditer(text)]
    for place in [place for place in accents if _put_on_letter(characters, letters, place)]:
        before, after = _neighbour(letters, place, -1), _neighbour(letters, place, 1)
        if before is not None and after is not None and _touch(characters, before, after):
            letters[before + 1 : after] = FILLER * (after - before - 1)
    # PDFium may break a line in mid-word, where the font changes.
    for found in _LINE_BREAK.finditer(text):
        if _touch(characters, found.start() - 1, found.end()):
            letters[found.start() : found.end()] = FILLER * 2
    return "".join(letters)


def _ligature_codes(characters: Characters) -> list[list[int]]:
    """The places of each code in each font."""
    places = defaultdict(list)
    for found in _LIGATURE_CODE.finditer(characters.text):
        places[found[0], characters.font(found.start())].append(found.start())
    return list(places.values())


def _likeliest_ligature(text: str, places: list[int], language: str) -> str:
    """The ligature that makes the commonest words, since fonts differ in their codes."""
    halves = [
        (
            re.split(r"\W", text[max(0, place - _LONGEST_WORD) : place])[-1],
            re.split(r"\W", text[place + 1 : place + _LONGEST_WORD])[0],
        )
        for place in places
    ]
    choices = [_USUAL_LIGATURES[text[places[0]]], *"ﬀﬁﬂﬃﬄ"]
    words = pl.Series([left + choice + right for choice in choices for left, right in halves])
    scores = zipf(words.str.normalize("NFKC").str.to_lowercase(), language).to_numpy()
    return choices[scores.reshape(len(choices), -1).sum(axis=1).argmax()]


def _put_on_letter(characters: Characters, letters: list[str], place: int) -> bool:
    """TeX's first fonts have no accented letters, so it draws the accent over a plain one.

    PDFium may give the accent much later than its letter, as late as the end of the line.
    """
    if letters[place].isascii() and characters.face(place).monospaced:
        return False
    accent, combining = characters.box(place), _COMBINING[letters[place]]
    middle = (accent.left + accent.right) / 2
    following = range(place + 1, min(place + _FURTHEST_NEIGHBOUR, len(letters)))
    for base in chain(following, range(place - 1, max(place - _LONGEST_LINE, -1), -1)):
        composed = unicodedata.normalize("NFC", letters[base].replace("ı", "i") + combining)
        if len(composed) == 1 and composed.isalpha():
            box = characters.box(base)
            if box.left < middle < box.right and abs(accent.bottom - box.bottom) < box.height / 2:
                letters[base], letters[place] = composed, " "
                return True
    return False


def _neighbour(letters: list[str], place: int, step: int) -> int | None:
    places = range(place + step, place + step * (_FURTHEST_NEIGHBOUR + 1), step)
    return next(
        (at for at in places if 0 <= at < len(letters) and letters[at] not in _SKIPPED), None
    )


def _touch(characters: Characters, before: int, after: int) -> bool:
    first, second = characters.box(before), characters.box(after)
    tolerance = TOUCHING * max(first.height, second.height)
    return (
        first.left < second.left < first.right + tolerance
        and abs(characters.baseline(before) - characters.baseline(after)) < tolerance
    )
