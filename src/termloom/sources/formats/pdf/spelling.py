"""Mending words that a PDF draws in pieces, or with characters other than those it shows.

A character's box is found by its place in the text, so each character keeps its place. One that
is removed becomes FILLER, which is dropped when the lines are made.
"""

import re
import unicodedata

from termloom.sources.fonts import as_shown
from termloom.sources.formats.pdf.characters import Characters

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
# TeX's bitmap fonts do not name their characters, and keep ligatures at these control codes.
_TEX_CHARACTERS = dict(zip("\x0b\x0c\x0e\x0f\x19\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄßﬀﬁﬂﬃﬄ", strict=True))
_TEX_CODE = f"[{''.join(_TEX_CHARACTERS)}]"
_MISCODED = re.compile(f"{_TEX_CODE}(?:(?=[a-z])|(?<=[a-z].))|[\uf020-\uf0ff]")
_LINE_BREAK = re.compile(r"\r\n(?<=\S..)(?=\S)", re.DOTALL)
_SKIPPED = " \r\n" + FILLER
_FURTHEST_NEIGHBOUR = 4


def mended_text(characters: Characters) -> str:
    text = characters.text
    letters = list(text)
    for found in _MISCODED.finditer(text):
        place, code = found.start(), found[0]
        letters[place] = _TEX_CHARACTERS.get(code) or as_shown(code, characters.font(place))
    for found in _ACCENT.finditer(text):
        _put_accent_on_letter(characters, letters, found.start())
    # PDFium may break a line in mid-word, where the font changes.
    for found in _LINE_BREAK.finditer(text):
        if _touch(characters, found.start() - 1, found.end()):
            letters[found.start() : found.end()] = FILLER * 2
    return "".join(letters)


def _put_accent_on_letter(characters: Characters, letters: list[str], place: int) -> None:
    """TeX's first fonts have no accented letters, so it draws the accent over a plain one."""
    before, after = _neighbour(letters, place, -1), _neighbour(letters, place, 1)
    accent = characters.box(place)
    middle = (accent.left + accent.right) / 2
    for base in (after, before):
        if base is None or not letters[base].isalpha():
            continue
        box = characters.box(base)
        letter = letters[base].replace("ı", "i") + _COMBINING[letters[place]]
        composed = unicodedata.normalize("NFC", letter)
        is_over = box.left < middle < box.right and abs(accent.bottom - box.bottom) < box.height
        if is_over and len(composed) == 1:
            letters[base], letters[place] = composed, " "
            if before is not None and after is not None and _touch(characters, before, after):
                letters[before + 1 : after] = FILLER * (after - before - 1)
            return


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
