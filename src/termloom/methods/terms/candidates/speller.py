"""The spelling and the key of runs of tokens."""

import numpy as np
import polars as pl

from termloom.text.joined import Joined
from termloom.text.tokens import Flags, Numbers, Tokens

_SPACE = pl.Series([" "])


class Speller:
    def __init__(self, written: Tokens, word: Numbers, keys: pl.Series) -> None:
        """`written` are the tokens as in the text, and `word` is each one's place in `keys`."""
        self._written, self._word, self._keys = written, word, keys
        spellings = pl.concat([written.words, _SPACE + written.words], rechunk=True)
        self._spellings = Joined(spellings[written.word + written.spaced * len(written.words)])
        has_key = keys != ""
        self._key_spaced = has_key.to_numpy().take(word)
        self._spaced_keys = Joined((_SPACE + keys).zip_with(has_key, keys)[word])

    def take(self, places: Numbers, opens: Flags) -> "Speller":
        """A speller for these tokens alone, as if they followed each other."""
        used, word = np.unique(self._word[places], return_inverse=True)
        return Speller(self._written.take(places, opens), word, self._keys[used])

    def spellings(self, first: Numbers, last: Numbers) -> pl.Series:
        return self._spellings.runs(first, last, self._written.spaced.take(first))

    def keys(self, first: Numbers, last: Numbers) -> pl.Series:
        return self._spaced_keys.runs(first, last, self._key_spaced.take(first))

    def token_keys(self, token: Numbers) -> pl.Series:
        return self._keys[self._word.take(token, mode="clip")]

    def keys_where(self, token: Numbers, wanted: Flags) -> pl.Series:
        return pl.select(pl.when(pl.Series(wanted)).then(self.token_keys(token))).to_series()
