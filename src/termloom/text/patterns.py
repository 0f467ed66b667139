r"""Regexes that are quick to compile, because their classes hold only what the text may hold.

Polars compiles a regex anew for nearly every call, and a Unicode class such as \p{L} makes that up
to twenty times slower. On a short text, compiling would take far longer than searching.
"""

import re
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

_ESCAPE = re.compile(r"(?P<large_class>\\p\{\w+\}|\\[wd])|\\.")
# In UTF-8, a character beyond ASCII starts with a higher byte than these.
_OTHER_BYTES = bytes(range(0xC2))


def alphabet_of(strings: pl.Series) -> frozenset[int]:
    """The bytes that start the strings' characters beyond ASCII. Each stands for a block.

    The set is empty if all the strings are ASCII, and callers use that to skip work.
    """
    data = strings.str.join("").cast(pl.Binary).item()
    return frozenset(b"" if data.isascii() else data.translate(None, _OTHER_BYTES))


@lru_cache(maxsize=4096)
def narrowed(pattern: str, alphabet: frozenset[int]) -> str:
    """A regex that matches exactly as `pattern` does, in strings of this alphabet."""
    blocks = "".join(rf"\u{{{a:x}}}-\u{{{b:x}}}" for a, b in map(_block, sorted(alphabet)))

    def narrow(escape: re.Match[str]) -> str:
        return rf"[{escape[0]}&&[\x00-\x7f{blocks}]]" if escape["large_class"] else escape[0]

    return _ESCAPE.sub(narrow, pattern)


def contains(strings: pl.Series, pattern: str) -> pl.Series:
    return strings.str.contains(narrowed(pattern, alphabet_of(strings)))


def search_all(strings: pl.Series, regexes: tuple[str, ...]) -> list[NDArray[np.bool_]]:
    """For each regex, which of the strings hold a match. One query runs them all."""
    return [flags.to_numpy() for flags in strings.to_frame("text").select(_searches(regexes))]


@lru_cache(maxsize=256)
def _searches(regexes: tuple[str, ...]) -> list[pl.Expr]:
    return [pl.col("text").str.contains(regex).alias(str(n)) for n, regex in enumerate(regexes)]


def _block(first_byte: int) -> tuple[int, int]:
    """The first and the last character whose UTF-8 may start with this byte."""
    if first_byte >= 0xF0:
        return 0x10000, 0x10FFFF
    if first_byte == 0xED:  # the rest of this block are surrogates, which are no characters
        return 0xD000, 0xD7FF
    size, number = (64, first_byte - 0xC0) if first_byte < 0xE0 else (4096, first_byte - 0xE0)
    return size * number, size * (number + 1) - 1
