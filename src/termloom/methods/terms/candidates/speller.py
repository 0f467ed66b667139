"""The spelling and the key of runs of tokens."""

from copy import copy

import numpy as np
import polars as pl

from termloom.text.tokens import Flags, Numbers, Tokens


class Speller:
    def __init__(self, written: Tokens, tokens: Tokens, keys: pl.Series) -> None:
        """`written` are the tokens as in the text; `keys` belong to the words of `tokens`."""
        self._spellings = pl.concat([written.words, " " + written.words], rechunk=True)
        self._first_spelling = written.word
        self._later_spelling = written.word + written.spaced * np.int32(len(written.words))
        self._keys = keys.rechunk()
        self._later_keys = (" " + keys).replace(" ", "").rechunk()
        self._word = tokens.word

    def take(self, places: Numbers) -> "Speller":
        """A speller for these tokens alone, as if they followed each other."""
        part = copy(self)
        part._first_spelling = self._first_spelling[places]
        part._later_spelling = self._later_spelling[places]
        part._word = self._word[places]
        return part

    def spellings(self, first: Numbers, length: int) -> pl.Series:
        later = (self._spellings[self._later_spelling[first + n]] for n in range(1, length))
        return _joined(self._spellings[self._first_spelling[first]], *later)

    def keys(self, first: Numbers, length: int) -> pl.Series:
        later = (self._later_keys[self._word[first + n]] for n in range(1, length))
        return _joined(self._keys[self._word[first]], *later)

    def keys_where(self, token: Numbers, wanted: Flags) -> pl.Series:
        keys = self._keys[self._word.take(token, mode="clip")]
        return pl.select(pl.when(pl.Series(wanted)).then(keys)).to_series()


def _joined(*pieces: pl.Series) -> pl.Series:
    return pieces[0] if len(pieces) == 1 else pl.select(pl.concat_str(pieces)).to_series()
