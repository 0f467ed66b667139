"""The tokens of a batch of texts, held as arrays so that no code has to loop over them."""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from termloom.text.columns import without_nulls
from termloom.text.languages import Language
from termloom.text.patterns import alphabet_of, narrowed, search_all
from termloom.text.string_index import distinct_hashes, hashes_of, index_of

Flags = NDArray[np.bool_]
Numbers = NDArray[np.integer]

HYPHENS = "-‐‑–"
_PIECE = r"[\p{L}\p{N}\p{M}_]"
_END = r"(?-u:\b)"
# The patterns that each kind of work has asked for so far: see `Tokens.searching_ahead`.
_asked: dict[Hashable, frozenset[str]] = {}


@dataclass(frozen=True)
class Tokens:
    """Arrays with an item for each token. String work is done on the distinct `words` alone."""

    words: pl.Series
    word: Numbers  # the token's place in `words`
    spaced: Flags  # white space comes before it
    opens: Flags  # it is the first of a sentence
    row: Numbers  # the text that it is in
    start: Numbers  # in characters of that text
    end: Numbers
    tags: Numbers | None = None  # in Chinese and Japanese, where finding the words also tags them

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def folded(self) -> pl.Series:
        """`words` in the form that word lists use."""
        lower = self.words.str.to_lowercase()
        return lower.str.replace_all("’", "'", literal=True) if self.alphabet else lower

    @cached_property
    def sentence(self) -> Numbers:
        """The number of each token's sentence, counted over the whole batch."""
        return np.cumsum(self.opens, dtype=np.int32) - 1

    @cached_property
    def closes(self) -> Flags:
        return np.roll(self.opens, -1)

    @cached_property
    def alphabet(self) -> frozenset[int]:
        return alphabet_of(self.words)

    @cached_property
    def word_lengths(self) -> Numbers:
        return self.words.str.len_chars().to_numpy()

    @cached_property
    def _single_characters(self) -> tuple[Numbers, list[str]]:
        places = np.flatnonzero(self.word_lengths == 1)
        return places, self.words[places].to_list()

    @cached_property
    def _folded_hashes(self) -> NDArray[np.uint64]:
        return hashes_of(self.folded)

    @cached_property
    def _matched(self) -> dict[str | frozenset[str], Flags]:
        return {}

    def each(self, of_words: pl.Series) -> NDArray:
        """Turn a value for each distinct word into a value for each token."""
        return of_words.to_numpy().take(self.word)

    def matching(self, pattern: str) -> Flags:
        return self.words_matching(pattern).take(self.word)

    def among(self, word_list: frozenset[str]) -> Flags:
        return self.words_among(word_list).take(self.word)

    def one_of(self, characters: str) -> Flags:
        """The tokens that consist of one of these characters. Much quicker than a regex."""
        places, singles = self._single_characters
        flags = np.zeros(len(self.words), np.bool_)
        flags[places] = [single in characters for single in singles]
        return flags.take(self.word)

    def words_matching(self, pattern: str) -> Flags:
        """As `matching`, with a flag for each distinct word."""
        if pattern not in self._matched:
            self._search((pattern,))
        return self._matched[pattern]

    @contextmanager
    def searching_ahead(self, work: Hashable) -> Iterator[None]:
        """Search at once for all the patterns that this work asked for in earlier batches.

        One query for forty patterns takes a fraction of the time of forty queries.
        """
        expected = _asked.get(work, frozenset())
        self._search(tuple(sorted(expected.difference(self._matched))))
        yield
        _asked[work] = expected.union(key for key in self._matched if isinstance(key, str))

    def _search(self, patterns: tuple[str, ...]) -> None:
        regexes = tuple(narrowed(pattern, self.alphabet) for pattern in patterns)
        self._matched.update(zip(patterns, search_all(self.words, regexes), strict=True))

    def words_among(self, word_list: frozenset[str]) -> Flags:
        """As `among`, with a flag for each distinct word."""
        if word_list not in self._matched:
            places = index_of(word_list).places_of_hashes(self._folded_hashes)
            self._matched[word_list] = places >= 0
        return self._matched[word_list]

    def after(self, flags: Flags) -> Flags:
        """The tokens that follow a flagged one in their sentence."""
        return np.concatenate([flags[-1:], flags[:-1]]) & ~self.opens

    def before(self, flags: Flags) -> Flags:
        """The tokens that come just before a flagged one in their sentence."""
        return np.concatenate([flags[1:], flags[:1]]) & ~self.closes

    def take(self, places: Numbers, opens: Flags) -> "Tokens":
        """These tokens alone, in sentences that start at `opens`."""
        used, word = np.unique(self.word[places], return_inverse=True)
        row, start, end = self.row[places], self.start[places], self.end[places]
        return Tokens(self.words.gather(used), word, self.spaced[places], opens, row, start, end)

    def sentences(self) -> list[list[str]]:
        words = self.words.gather(self.word).to_list()
        starts = np.flatnonzero(self.opens).tolist()
        return [words[a:b] for a, b in zip(starts, [*starts[1:], len(words)], strict=False)]


def token_pattern(language: Language, without: str | None = None) -> str:
    """The regex for a token. A token stops at any letter of the class `without`."""
    after_apostrophe = rf"(?:[\p{{L}}--sS]|[sS]{_PIECE})" if language.possessive else r"\p{L}"
    inner = [
        rf"(?:\+*[{HYPHENS}]|&){_PIECE}",
        r"\.[\p{Ll}0-9]",
        rf"['’]{after_apostrophe}",
    ]
    kinds = [
        r"(?:(?:https?|ftp)://|www\.)\S*[\w/]",
        # ASCII only: with \w here the whole regex runs seven times slower.
        r"[A-Za-z0-9][A-Za-z0-9._+-]{0,40}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
        r"(?:\p{L}\.){2,}",  # e.g.
        r"[A-Z]\.[ \n][a-z]{4,}",  # E. coli
        rf"[A-Z]{{1,2}}/[A-Z]{{1,2}}{_END}",  # I/O
        language.elision,
        rf"['’][sS]{_END}" if language.possessive else None,
        rf"(?:(?:[0-9]+,)+[0-9]|{_PIECE}){_PIECE}*(?:(?:{'|'.join(inner)}){_PIECE}*)*(?:\+\+?|#)?",
        r"\S",
    ]
    pattern = "|".join(f"(?:{kind})" for kind in kinds if kind)
    if without is None:
        return pattern
    return re.sub(r"\\p\{L\}|\\w|\\S(?=\*)", lambda found: f"[{found[0]}--{without}]", pattern)


def encode(strings: pl.Series) -> tuple[pl.Series, Numbers]:
    """The distinct strings, and each string's place among them."""
    first, place = distinct_hashes(hashes_of(strings))
    return strings[first], place


def cut(texts: pl.Series, pattern: str) -> Tokens:
    """The matches of a regex as tokens. So far, only a blank line starts a new sentence."""
    # A piece is a token with the white space before it, so lengths add up to offsets.
    piece_pattern = narrowed(rf"\s*(?:{pattern})", alphabet_of(texts))
    pieces = without_nulls(texts).str.extract_all(piece_pattern)
    counts = pieces.list.len().to_numpy().astype(np.int64)
    distinct, piece = encode(pieces.explode().drop_nulls())
    bare = distinct.str.strip_chars_start()
    words, word_of_piece = encode(bare.str.replace("\n", " ", literal=True))
    word = word_of_piece[piece]

    width = distinct.str.len_chars().to_numpy().astype(np.int64)[piece]
    length = words.str.len_chars().to_numpy().astype(np.int64)[word]
    row = np.repeat(np.arange(len(texts), dtype=np.int32), counts)
    first = (np.cumsum(counts) - counts)[counts > 0]
    end = np.cumsum(width)
    end -= np.repeat((end - width)[first], counts[counts > 0])

    opens = distinct.str.contains(r"\n\s*\n").to_numpy()[piece]
    opens[first] = True
    return Tokens(words, word, width > length, opens, row, end - length, end)
