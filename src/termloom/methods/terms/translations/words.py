"""One side of some units, as the sequence of words that are aligned."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from termloom.methods.terms.candidates.surroundings import running_count
from termloom.methods.terms.translations.compounds import split_compounds
from termloom.methods.terms.translations.look_alikes import scrambled, signatures
from termloom.text.capitals import normalise_case
from termloom.text.keys import word_keys
from termloom.text.languages import Language
from termloom.text.tokeniser import tokenise
from termloom.text.tokens import Flags, Numbers, Tokens, encode

# Words that begin alike are counted together, as a small corpus has few uses of each.
STEM_LETTERS = 6


@dataclass(frozen=True)
class Side:
    """Every token is a word here, except that each part of a compound is a word of its own."""

    tokens: Tokens
    keys: pl.Series  # of `tokens.words`
    # These have an item for each word.
    token: Numbers
    content: Flags  # it is neither punctuation nor a function word
    stem: Numbers  # counted from 1
    signature: NDArray[np.uint64]  # see look_alikes.py
    # Where each unit's words start, and then where the last one's end.
    bounds: Numbers

    @cached_property
    def lengths(self) -> Numbers:
        return np.diff(self.bounds)

    def words_between(self, row: Numbers, start: Numbers, end: Numbers) -> tuple[Numbers, Numbers]:
        """The first word of each span of characters, and the word after its last."""
        tokens, row = self.tokens, row.astype(np.int64) << 32
        starts = (tokens.row.astype(np.int64) << 32 | tokens.start)[self.token]
        return np.searchsorted(starts, row | start), np.searchsorted(starts, row | end)

    def content_words(self, low: Numbers, high: Numbers) -> Numbers:
        return self._content_before[high] - self._content_before[low]

    @cached_property
    def _content_before(self) -> Numbers:
        return running_count(self.content)

    @cached_property
    def stretch(self) -> Numbers:
        """A number that words share if no punctuation or end of a sentence lies between them."""
        tokens = self.tokens
        breaks = tokens.opens | tokens.matching(r"^[^\p{L}\p{N}'’/-]")
        return running_count(breaks)[self.token + 1]

    @cached_property
    def previous_content(self) -> Numbers:
        """For each word, the last content word before it in its stretch, or -1."""
        return self._content_word(self._content_before[:-1])

    @cached_property
    def next_content(self) -> Numbers:
        return self._content_word(self._content_before[1:] + 1)

    def _content_word(self, number: Numbers) -> Numbers:
        word = np.concatenate([[-1], np.flatnonzero(self.content), [-1]])[number]
        return np.where(self.stretch[word] == self.stretch, word, -1)

    def fingerprints(self, low: Numbers, high: Numbers) -> Numbers:
        """A number that runs of words share if their content words have the same stems."""
        return self._hashes_before[high] - self._hashes_before[low]

    @cached_property
    def _hashes_before(self) -> Numbers:
        return np.concatenate([[0], np.cumsum(scrambled(self.stem).view(np.int64) * self.content)])

    def padded(self, of_words: NDArray, units: Numbers) -> NDArray:
        """The values of these units' words, in a row for each unit that is filled up with 0."""
        lengths = self.lengths[units]
        places = np.arange(lengths.max())
        values = of_words.take(self.bounds[units, None] + places, axis=0, mode="clip")
        values[places >= lengths[:, None]] = 0
        return values


def read_side(texts: pl.Series, language: Language) -> Side:
    tokens = normalise_case(tokenise(texts, language), language).tokens
    keys = word_keys(tokens.words, language)
    capitals = tokens.matching(r"^\p{Lu}{2}")
    content = tokens.matching(r"[\p{L}\p{N}]") & (~tokens.among(language.stop_words) | capitals)
    content &= tokens.each(keys != "")

    pieces = keys.str.to_lowercase().str.split(" ").to_frame("piece").with_row_index("word")
    pieces = pieces.explode("piece")
    parts = pieces.with_columns(piece=split_compounds(pieces["piece"], language)).explode("piece")
    counts = np.bincount(parts["word"].to_numpy(), minlength=len(keys))
    of_token = counts[tokens.word]
    token = np.repeat(np.arange(len(tokens)), of_token)
    within = np.arange(len(token)) - (np.cumsum(of_token) - of_token)[token]
    part = (np.cumsum(counts) - counts)[tokens.word[token]] + within

    _, stem = encode(parts["piece"].str.head(STEM_LETTERS))
    bounds = np.searchsorted(tokens.row[token], np.arange(len(texts) + 1))
    return Side(
        tokens,
        keys,
        token,
        content[token],
        stem[part] + 1,
        signatures(parts["piece"])[part],
        bounds,
    )


def recurrences(values: Numbers) -> Numbers:
    """How many other places hold the same value."""
    counts = pl.DataFrame({"value": values}).select(pl.len().over("value")).to_series()
    return counts.to_numpy().astype(np.int64) - 1
