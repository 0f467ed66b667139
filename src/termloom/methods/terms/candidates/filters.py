"""Filters: the runs of tags that make a candidate."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from termloom.errors import UsageError
from termloom.methods.terms.candidates.kinds import KIND, KINDS
from termloom.sources.text_files import read_text
from termloom.text.languages import Language
from termloom.text.patterns import search_all
from termloom.text.string_index import index_of
from termloom.text.tokens import Numbers, Tokens

PAPER = """
    NOUN NOUN+
    ADJ+ NOUN+
    NOUN ADJ+ (NOUN ADJ)*
    NOUN+ ADV+ NOUN*
    NOUN VERB+ ADV* ADJ*
"""

_NAMES = {name: (name,) for name in KINDS if name not in ("BREAK", "PUNCT")} | {
    "NOUN": ("NOUN", "PROPN", "LETTER"),
    "VERB": ("VERB", "PARTICIPLE"),
    "NUM": ("NUM", "NUMBER"),
}
_ITEM = re.compile(r'"[^"\s]+"|[^\s"()|*+?]+|\S')
_OPERATORS = frozenset("()|*+?")
# A token's symbol is a number for its kind and its quoted word. It is written as a character for
# each of the two, so that a filter is a regex. Those compile fastest if the characters are ASCII.
_FIRST_KIND, _FIRST_WORD = ord("A"), ord("!")


@dataclass(frozen=True)
class Matches:
    first: Numbers  # the first token of each match
    length: int
    pattern: Numbers


class _Runs(NamedTuple):
    """Runs of one length. Those with the same symbols share a sequence, which is matched once."""

    first: Numbers  # the first token of each run
    state: Numbers  # its place in `sequences`
    sequences: pl.Series


@dataclass(frozen=True)
class Filters:
    lines: tuple[str, ...]
    regexes: tuple[str, ...]
    quoted: tuple[str, ...]
    symbols: frozenset[int]  # those that any filter names

    def matches(
        self, tokens: Tokens, kinds: Numbers, size: Numbers, limit: int
    ) -> Iterator[Matches]:
        """The matches of each length in turn. `size` is the number of words in each token."""
        runs = list(self._runs(tokens, kinds, size, limit))
        if not runs:
            return
        # The regexes are run once, on the sequences of all lengths.
        patterns, passed = self._first_match(pl.concat([run.sequences for run in runs])), 0
        for length, (first, state, sequences) in enumerate(runs, 1):
            # NumPy's `take` with places is several times as quick as indexing with flags.
            pattern = patterns[passed:].take(state)
            found = np.flatnonzero(pattern >= 0)
            yield Matches(first.take(found), length, pattern.take(found))
            passed += len(sequences)

    def _runs(self, tokens: Tokens, kinds: Numbers, size: Numbers, limit: int) -> Iterator[_Runs]:
        """For each length in turn, the runs of tokens whose symbols some filter names."""
        alphabet, letters = _alphabet(self.symbols)
        place = np.full(len(KINDS) * (len(self.quoted) + 1), -1, np.int32)
        place[alphabet] = np.arange(len(alphabet))
        quoted = (index_of(self.quoted).places(tokens.folded) + 1).astype(np.int32)
        symbol = place[quoted.take(tokens.word) * len(KINDS) + kinds]
        goes_on = tokens.before(symbol >= 0)

        first = np.flatnonzero((symbol >= 0) & (size <= limit))
        state, sequences, words, length = symbol[first], letters, size[first], 1
        while len(first) and length <= 2 * limit:
            yield _Runs(first, state, sequences)

            words = words + size.take(first + length, mode="clip")
            alive = np.flatnonzero(goes_on.take(first + length - 1) & (words <= limit))
            first, words, state = first.take(alive), words.take(alive), state.take(alive)
            longer = state.astype(np.int64) * len(alphabet) + symbol.take(first + length)
            seen = np.zeros(len(sequences) * len(alphabet), np.bool_)
            seen[longer] = True
            distinct = np.flatnonzero(seen)
            state = (np.cumsum(seen, dtype=np.int32) - 1).take(longer)
            sequences = sequences[distinct // len(alphabet)] + letters[distinct % len(alphabet)]
            length += 1

    def _first_match(self, sequences: pl.Series) -> Numbers:
        """The number of the first filter that each sequence matches, or -1."""
        matched = np.array(search_all(sequences, self.regexes))
        return np.where(matched.any(axis=0), matched.argmax(axis=0), -1).astype(np.int16)


@lru_cache(maxsize=16)
def _alphabet(symbols: frozenset[int]) -> tuple[Numbers, pl.Series]:
    """The symbols in order, and their characters."""
    ordered = sorted(symbols)
    pairs = (divmod(symbol, len(KINDS)) for symbol in ordered)
    written = [chr(_FIRST_KIND + kind) + chr(_FIRST_WORD + word) for word, kind in pairs]
    return np.array(ordered), pl.Series(written)


def choose_filters(choice: str, language: Language) -> Filters:
    named = {"default": language.filters, "paper": PAPER}
    if choice in named:
        return parse_filters(named[choice], choice, trusted=True)
    path = Path(choice).expanduser()
    if not path.is_file():
        raise UsageError(f"there is no filter file {choice}; give default, paper or a file")
    return parse_filters(read_text(path), choice)


@lru_cache(maxsize=16)
def parse_filters(text: str, source: str, *, trusted: bool = False) -> Filters:
    """Parse one filter a line.

    Checking each regex takes time, so `trusted` skips that. It is for the shipped filters, which
    the tests check.
    """
    lines = tuple(filter(None, (line.partition("#")[0].strip() for line in text.splitlines())))
    if not lines:
        raise UsageError(f"{source} holds no filter; write one a line, such as: ADJ* NOUN+")
    items = [_ITEM.findall(line) for line in lines]
    named = {item for line in items for item in line} - _OPERATORS
    for item in sorted(named):
        if item.upper() not in _NAMES and not (item.startswith('"') and len(item) > 1):
            raise UsageError(
                f'{source}: {item} is not a tag; use {", ".join(_NAMES)}, or quote a word: "of"'
            )
    word_of = {item: item[1:-1].lower().replace("’", "'") for item in named if item[0] == '"'}
    quoted = tuple(sorted(set(word_of.values())))
    symbols = {item: _symbols(item, word_of.get(item), quoted) for item in named}
    classes = {item: _regex_for(members) for item, members in symbols.items()}
    regexes = ["".join(classes.get(item, item) for item in line) for line in items]
    for line, regex in () if trusted else zip(lines, regexes, strict=True):
        try:
            pl.Series([""]).str.contains(regex)
            if _OPERATORS.issuperset(regex):
                raise ValueError
        except (pl.exceptions.PolarsError, ValueError):
            raise UsageError(
                f"{source}: cannot read the filter {line!r}; check its brackets and operators"
            ) from None
    used = frozenset(symbol for members in symbols.values() for symbol in members)
    return Filters(lines, tuple(f"^(?:{regex})$" for regex in regexes), quoted, used)


def _symbols(item: str, word: str | None, quoted: tuple[str, ...]) -> list[int]:
    if word is not None:
        return [(quoted.index(word) + 1) * len(KINDS) + kind for kind in KIND.values()]
    kinds = [KIND[name] for name in _NAMES[item.upper()]]
    return [number * len(KINDS) + kind for number in range(len(quoted) + 1) for kind in kinds]


def _regex_for(symbols: list[int]) -> str:
    """A regex for any one of an item's symbols: a class of kinds, then a range of words.

    One range is enough, since a tag allows every word and a quoted word allows only itself.
    """
    words, kinds = zip(*(divmod(symbol, len(KINDS)) for symbol in symbols), strict=True)
    letters = "".join(chr(_FIRST_KIND + kind) for kind in sorted(set(kinds)))
    low, high = _FIRST_WORD + min(words), _FIRST_WORD + max(words)
    return rf"(?:[{letters}][\u{{{low:x}}}-\u{{{high:x}}}])"
