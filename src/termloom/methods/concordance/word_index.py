"""Which passages hold each word, so that a page searches only a few of them for a phrase."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from termloom.methods.concordance.postings import name_hashes
from termloom.text.languages import Language
from termloom.text.phrase_search import Words
from termloom.text.tokens import Numbers, encode

WORD_PASSAGES = pl.Schema({"hash": pl.Int64, "passage": pl.Int64})
# A longer word is listed under this many of its first letters.
LISTED_LETTERS = 16
_NOWHERE = np.empty(0, np.int32)


def words_in(language: Language, passages: pl.DataFrame) -> pl.DataFrame:
    """WORD_PASSAGES: for each different word of each passage, the hash of its letters."""
    words = Words.of(passages["text"], language)
    if not len(words.tokens):
        return WORD_PASSAGES.to_frame()
    letters, of_word = encode(words.letters.str.head(LISTED_LETTERS))
    pairs = words.tokens.row.astype(np.int64) * len(letters) + of_word[words.tokens.word]
    pairs.sort()
    row, word = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], len(letters))
    return passages[row, ["passage"]].with_columns(hash=name_hashes(letters)[word])


def possible_words(phrases: Iterable[str]) -> set[str]:
    """Every word that a text might use to spell the letters of these phrases."""
    return {
        letters[start : start + length]
        for letters in phrases
        for start in range(len(letters))
        for length in range(1, LISTED_LETTERS + 1)
    }


def likely_places(letters: str, places: Mapping[str, Numbers]) -> Numbers:
    """The passages whose words can spell the letters. `places` lists those of each word."""
    # The passages that can spell the first so many letters.
    reached: dict[int, list[Numbers]] = {}
    for start in (start for start in range(len(letters)) if not start or start in reached):
        so_far = np.unique(np.concatenate(reached[start])) if start else None
        for end in range(start + 1, len(letters) + 1):
            found = places.get(letters[start:end][:LISTED_LETTERS], _NOWHERE)
            if so_far is not None and len(found):
                found = np.intersect1d(found, so_far, assume_unique=True)
            if len(found):
                reached.setdefault(end, []).append(found)
    return np.unique(np.concatenate(reached.get(len(letters), [_NOWHERE])))
