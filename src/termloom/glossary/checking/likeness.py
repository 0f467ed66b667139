"""Which of several spellings a text has used, when they all share a key.

A glossary may approve "email" and deprecate "e-mail", or approve "Internet" and deprecate
"internet". Keys cannot tell these apart, so the written words are compared.
"""

import re
from difflib import SequenceMatcher
from enum import Enum
from functools import lru_cache

import polars as pl

from termloom.glossary import differ_by_capitals
from termloom.text.lexicon import folded, shipped_lexicon
from termloom.text.tokens import HYPHENS

_LONGEST_ACRONYM = 5
_PLAIN_SIGNS = str.maketrans(dict.fromkeys(HYPHENS, "-") | {"’": "'", "\n": " "})


class Capitals(Enum):
    """The letters that are capitals because of where they stand, and so say nothing."""

    NONE = 0
    FIRST = 1  # at the start of a sentence
    INITIALS = 2  # in a heading
    ALL = 3


def forced_capitals(before: str, found: str, after: str) -> Capitals:
    """`before` and `after` are the rest of the sentence."""
    if (before + after).isupper() and found.isupper():
        return Capitals.ALL
    closed = after.rstrip("\"'”’»)").endswith((".", "!", "?"))
    # Title case leaves short words in lower case.
    if not closed and not any(map(str.islower, re.findall(r"\w{5,}", before + found + after))):
        return Capitals.INITIALS
    opens = not any(map(str.isalpha, before.rpartition(":")[2]))
    return Capitals.FIRST if opens else Capitals.NONE


def may_be(found: str, spelling: str) -> bool:
    """An acronym needs its capitals, and "mW" is not "MW"."""
    if spelling.isupper() and len(spelling) <= _LONGEST_ACRONYM:
        return found.removesuffix("s").isupper()
    return not differ_by_capitals(found, spelling)


def only_inflected(found: str, spelling: str, language: str) -> bool:
    """Whether they differ in nothing but inflection and capitals, as "e-mails" and "E-mail" do."""
    return _uninflected(found, language) == _uninflected(spelling, language)


@lru_cache(maxsize=10_000)
def likeness(found: str, capitals: Capitals, spelling: str, language: str) -> tuple[float, ...]:
    """Greatest for the spelling that the text has most likely used."""
    found, spelling = found.translate(_PLAIN_SIGNS), spelling.translate(_PLAIN_SIGNS)
    one, other = found.lower(), spelling.lower()
    same_letters = one == other, only_inflected(found, spelling, language)
    shared = SequenceMatcher(None, one, other).ratio()
    return *same_letters, shared, -_wrong_cases(found, capitals, spelling)


@lru_cache(maxsize=10_000)
def _uninflected(text: str, language: str) -> tuple[str, ...]:
    pieces = pl.Series(re.split(r"(\W+)", text.translate(_PLAIN_SIGNS)))
    return tuple(shipped_lexicon(language).uninflected(folded(pieces)))


def _wrong_cases(found: str, capitals: Capitals, spelling: str) -> int:
    wrong = 0
    pairs = zip(re.findall(r"\w+", found), re.findall(r"\w+", spelling), strict=False)
    for place, (written, wanted) in enumerate(pairs):
        if capitals is Capitals.ALL:
            wanted = wanted.upper()
        elif capitals is Capitals.INITIALS or (capitals is Capitals.FIRST and not place):
            wanted = wanted[0].upper() + wanted[1:] if written[0].isupper() else wanted
        wrong += sum(a.isupper() != b.isupper() for a, b in zip(written, wanted, strict=False))
    return wrong
