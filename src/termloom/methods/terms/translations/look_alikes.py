"""How alike two words of different languages look: "leucocytosis" and "Leukozytose"."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

_BLOCKS = 4  # of 64 bits
_LETTERS = 24
# Letters that European languages write for the same sound in a borrowed word.
_SAME_SOUND = {"ph": "f", "th": "t", "qu": "c", "k": "c", "z": "c", "y": "i", "j": "i", "ae": "e"}
_FIRST_IDEOGRAPH = 0x3400


def without_accents(words: pl.Series) -> pl.Series:
    return words.str.normalize("NFKD").str.replace_all(r"[\u0300-\u036f]", "")


def by_sound(words: pl.Series) -> pl.Series:
    """Lower-case words in a spelling that is the same for many borrowed words."""
    return without_accents(words).str.replace_many(_SAME_SOUND)


def scrambled(numbers: NDArray[np.integer]) -> NDArray[np.uint64]:
    """A hash of each number that, unlike those of Polars, is the same in every release."""
    mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ (mixed >> 29)) * np.uint64(0xBF58476D1CE4E5B9)


def signatures(words: pl.Series) -> NDArray[np.uint64]:
    """For each lower-case word, a set of bits: one for each run of three letters in it.

    Chinese and Japanese share single characters, so there each character is a run.
    """
    padded = ("  " + by_sound(words).str.head(_LETTERS) + " ").to_numpy().astype(f"U{_LETTERS + 3}")
    codes = padded.view(np.uint32).reshape(len(words), _LETTERS + 3).astype(np.uint64)
    first, second, third = codes[:, :-2], codes[:, 1:-1], codes[:, 2:]
    runs = np.where(second >= _FIRST_IDEOGRAPH, second, (first << 42) + (second << 21) + third)
    word, place = np.nonzero(
        (second >= _FIRST_IDEOGRAPH) | (third > 0) & (third < _FIRST_IDEOGRAPH)
    )
    bits = np.zeros((len(words), 64 * _BLOCKS), np.bool_)
    bits[word, (scrambled(runs[word, place]) >> 40) % (64 * _BLOCKS)] = True
    return np.packbits(bits, axis=1).view(np.uint64)


def likeness(source: NDArray[np.uint64], target: NDArray[np.uint64]) -> NDArray[np.float32]:
    """From 0 to 1, for each pair of words in each unit. The signatures are [unit, word, block]."""
    shared = sum(
        np.bitwise_count(source[:, :, None, block] & target[:, None, :, block])
        for block in range(_BLOCKS)
    )
    of_source, of_target = (
        np.bitwise_count(side).sum(axis=2, dtype=np.float32).clip(1) ** -0.5
        for side in (source, target)
    )
    return shared * of_source[:, :, None] * of_target[:, None, :]
