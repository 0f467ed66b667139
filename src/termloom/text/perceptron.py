"""NLTK's averaged perceptron tagger, evaluated for a whole batch at once.

The features are those of `nltk.tag.perceptron.PerceptronTagger`. NLTK rounds weights to three
decimals, so they are held as whole thousandths and sums are exact.
"""

import io
from collections.abc import Mapping
from functools import reduce
from operator import iadd
from pathlib import Path
from typing import IO, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from termloom.errors import TermloomError
from termloom.text.columns import repeated
from termloom.text.string_index import Hashes, StringIndex, hashes_of
from termloom.text.tags import TAG, UPOS
from termloom.text.tokens import Numbers, Tokens, encode

FORMAT_VERSION = "1"

_PADDING = ("-START-", "-START2-", "-END-", "-END2-")
_HISTORY = (*UPOS, "-START-", "-START2-")
# Longer names first, as some begin with others.
_FEATURES = (
    "i tag+i-2 tag", "i-1 tag+i word", "i-1 tag", "i-2 tag", "i suffix", "i pref1", "i word",
    "i-1 word", "i-1 suffix", "i-2 word", "i+1 word", "i+1 suffix", "i+2 word", "bias",
)  # fmt: skip
_WITH_LAST_TAG = "i-1 tag+i word"
_PLAIN = [feature for feature in _FEATURES if feature != _WITH_LAST_TAG]
# Rows of this feature hold the tag dictionary: words that always take one tag.
_FIXED = "fixed"
_NEVER = -(10**9)
# The scores of this many tokens fit in the processor's cache.
_SCORED_AT_ONCE = 2048


class Perceptron:
    """A model: a row for each value of each feature, with a weight for each tag."""

    def __init__(self, table: pl.DataFrame) -> None:
        self.table = table
        # NLTK gives a tie to the last tag and argmax to the first, so the columns are reversed.
        weights = table.select(reversed(UPOS))
        # The last row is for unknown values.
        self._weights = weights.vstack(weights.clear(1).fill_null(0)).to_numpy(order="c")
        rows = table.select("feature", "value", "tag").with_row_index("row")
        parts = rows.partition_by("feature", as_dict=True)
        fixed, by_last_tag, *others = (
            parts.get((name,), rows.clear()) for name in (_FIXED, _WITH_LAST_TAG, *_PLAIN)
        )
        # Each array ends with the entry that an unknown value's place of -1 picks.
        self._entries: dict[str, tuple[StringIndex, Numbers]] = {
            name: (StringIndex(part["value"]), np.append(part["row"].to_numpy(), -1))
            for name, part in zip(_PLAIN, others, strict=True)
        }
        words, word = encode(by_last_tag["value"])
        grid = np.full((len(words) + 1, len(_HISTORY)), -1, np.int32)
        grid[word, by_last_tag["tag"].to_numpy()] = by_last_tag["row"].to_numpy()
        self._entries[_WITH_LAST_TAG] = StringIndex(words), grid
        self._entries[_FIXED] = StringIndex(fixed["value"]), np.append(fixed["tag"].to_numpy(), -1)

        tags = hashes_of(pl.Series(_HISTORY))
        pairs = hashes_of(pl.Series([f"{last} {early}" for last in _HISTORY for early in _HISTORY]))
        self._history = (
            self._lookup("i tag+i-2 tag", pairs).reshape(len(tags), len(tags), -1)
            + self._lookup("i-1 tag", tags)[:, None]
            + self._lookup("i-2 tag", tags)[None, :]
            + self._lookup("bias", hashes_of(pl.Series([""])))
        )

    @classmethod
    def from_nltk(
        cls, weights: Mapping[str, Mapping[str, float]], fixed: Mapping[str, str], tags: set[str]
    ) -> Self:
        """From a `PerceptronTagger`'s `model.weights`, `tagdict` and `classes`."""
        rows = [(_FIXED, word, TAG[tag], *[0] * len(UPOS)) for word, tag in fixed.items()]
        for name, by_tag in {"bias": {}, **weights}.items():
            feature = next(feature for feature in _FEATURES if name.startswith(feature))
            value, tag = name[len(feature) + 1 :], None
            if feature == _WITH_LAST_TAG:
                last, value = value.split(" ", 1)
                tag = _HISTORY.index(last)
            numbers = [round(by_tag.get(upos, 0) * 1000) for upos in UPOS]
            if feature == "bias":
                numbers = [
                    n if upos in tags else _NEVER for n, upos in zip(numbers, UPOS, strict=True)
                ]
            if any(numbers):
                rows.append((feature, value, tag, *numbers))
        schema = {"feature": pl.String, "value": pl.String, "tag": pl.Int8} | dict.fromkeys(
            UPOS, pl.Int32
        )
        return cls(pl.DataFrame(rows, schema, orient="row").sort("feature", "value", "tag"))

    @classmethod
    def load(cls, model: bytes, name: str) -> Self:
        try:
            version = pl.read_parquet_metadata(io.BytesIO(model)).get("termloom_tagger")
        except pl.exceptions.PolarsError:
            version = None
        if version != FORMAT_VERSION:
            raise TermloomError(
                f"{name} is not a tagger model of format {FORMAT_VERSION}; "
                "build one with `termloom train-tagger`"
            )
        return cls(pl.read_parquet(model))

    def save(self, path: Path | IO[bytes]) -> None:
        self.table.write_parquet(
            path, compression_level=19, metadata={"termloom_tagger": FORMAT_VERSION}
        )

    def tag(self, tokens: Tokens) -> Numbers:
        """Each token's place in UPOS."""
        tags = self._find(_FIXED, hashes_of(tokens.words)).astype(np.int8)[tokens.word]
        untagged = np.flatnonzero(tags < 0)
        position = untagged - np.flatnonzero(tokens.opens)[tokens.sentence[untagged]]
        order = np.argsort(
            position.astype(np.min_scalar_type(position.max(initial=0))), kind="stable"
        )
        untagged = untagged[order]

        # Each sentence gets two slots before it and two after, as in NLTK.
        slot = np.arange(len(tokens)) + 4 * tokens.sentence + 2
        first, last = slot[tokens.opens], slot[tokens.closes]
        context = np.empty(len(tokens) + 4 * len(first), np.int32)
        context[slot] = tokens.word
        for number, padding in enumerate((first - 2, first - 1, last + 1, last + 2)):
            context[padding] = len(tokens.words) + number
        history = np.empty(len(context), np.int8)
        history[slot] = tags
        history[first - 1], history[first - 2] = len(UPOS), len(UPOS) + 1

        at = slot[untagged]
        forms = pl.concat([_normal_forms(tokens), pl.Series(_PADDING)])
        by_offset = self._word_weights(tokens.words, forms)
        with_last_tag, word = self._find(_WITH_LAST_TAG, hashes_of(forms)), context[at]
        by_history = self._history.reshape(-1, len(UPOS))
        begin, scored, scores = 0, 0, self._weights[:0]
        for end in dict.fromkeys(np.cumsum(np.bincount(position)).tolist()):
            if end > scored:
                scored = max(end, begin + _SCORED_AT_ONCE)
                scores = _word_scores(by_offset, context, at[begin:scored])
            here = at[begin:end]
            total, scores = scores[: len(here)], scores[len(here) :]
            last_tag = history.take(here - 1).astype(np.intp)
            total += by_history.take(last_tag * len(_HISTORY) + history.take(here - 2), axis=0)
            total += self._weights.take(with_last_tag[word[begin:end], last_tag], axis=0)
            history[here] = len(UPOS) - 1 - total.argmax(axis=1)
            begin = end
        return history[slot]

    def _word_weights(self, words: pl.Series, forms: pl.Series) -> dict[int, NDArray]:
        """What each distinct word adds to a token's scores, by its offset from that token."""
        wholes, endings = hashes_of(forms), hashes_of(forms.str.tail(3))
        weights = {0: self._lookup("i word", wholes[: len(words)])}
        weights[0] += self._lookup("i suffix", hashes_of(words.str.tail(3)))
        weights[0] += self._lookup("i pref1", hashes_of(words.str.head(1)))
        for offset in (-2, -1, 1, 2):
            weights[offset] = self._lookup(f"i{offset:+} word", wholes)
            if abs(offset) == 1:
                weights[offset] += self._lookup(f"i{offset:+} suffix", endings)
        return weights

    def _find(self, feature: str, values: Hashes) -> Numbers:
        """Each value's entry: its row of weights, a row for each last tag, or its fixed tag."""
        index, entries = self._entries[feature]
        return entries.take(index.places_of_hashes(values), axis=0)

    def _lookup(self, feature: str, values: Hashes) -> NDArray:
        return self._weights.take(self._find(feature, values), axis=0)


def _word_scores(by_offset: dict[int, NDArray], context: Numbers, at: Numbers) -> NDArray:
    """The part of each score that no earlier tag affects."""
    parts = (table.take(context.take(at + offset), axis=0) for offset, table in by_offset.items())
    return reduce(iadd, parts)


def _normal_forms(tokens: Tokens) -> pl.Series:
    """For each distinct word. A later rule overrides an earlier one."""
    forms, digit = tokens.words.str.to_lowercase(), r"[\d²³¹⁰⁴-⁹₀-₉]"
    rules = {"!DIGITS": f"^{digit}", "!YEAR": f"^{digit}{{4}}$", "!HYPHEN": r"^[^-]+-"}
    for form, pattern in rules.items():
        applies = pl.Series(tokens.words_matching(pattern))
        forms = repeated(form, len(forms)).zip_with(applies, forms)
    return forms
