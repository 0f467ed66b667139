"""NLTK's averaged perceptron tagger, evaluated for a whole batch at once.

The features are those of `nltk.tag.perceptron.PerceptronTagger`. NLTK rounds weights to three
decimals, so they are held as whole thousandths and sums are exact.
"""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from termloom.errors import TermloomError
from termloom.text.tags import TAG, UPOS
from termloom.text.tokens import Numbers, Tokens

FORMAT_VERSION = "1"

_PADDING = ("-START-", "-START2-", "-END-", "-END2-")
_HISTORY = (*UPOS, "-START-", "-START2-")
# Longer names first, as some begin with others.
_FEATURES = (
    "i tag+i-2 tag", "i-1 tag+i word", "i-1 tag", "i-2 tag", "i suffix", "i pref1", "i word",
    "i-1 word", "i-1 suffix", "i-2 word", "i+1 word", "i+1 suffix", "i+2 word", "bias",
)  # fmt: skip
# Rows of this feature hold the tag dictionary: words that always take one tag.
_FIXED = "fixed"
_NEVER = -(10**9)


class Perceptron:
    """A model: a row for each value of each feature, with a weight for each tag."""

    def __init__(self, table: pl.DataFrame) -> None:
        self.table = table
        # NLTK gives a tie to the last tag and argmax to the first, so the columns are reversed.
        weights = table.select(reversed(UPOS)).to_numpy(order="c")
        self._weights = np.vstack([weights, np.zeros(len(UPOS), np.int32)])
        # Values are looked up by their 64-bit hashes, which join quicker than strings.
        rows = table.select("feature", pl.col("value").hash(), "tag").with_row_index("row")
        self._rows = {
            name: part for (name,), part in rows.partition_by("feature", as_dict=True).items()
        }
        self._no_rows = rows.clear()

        tags = pl.Series(_HISTORY)
        pairs = pl.Series([f"{last} {earlier}" for last in _HISTORY for earlier in _HISTORY])
        self._history = (
            self._lookup("i tag+i-2 tag", pairs).reshape(len(tags), len(tags), -1)
            + self._lookup("i-1 tag", tags)[:, None]
            + self._lookup("i-2 tag", tags)[None, :]
            + self._lookup("bias", pl.Series([""]))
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
            if feature == "i-1 tag+i word":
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
        tags = self._find(_FIXED, tokens.words, "tag").astype(np.int8)[tokens.word]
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
        forms = pl.concat([_normal_forms(tokens.words), pl.Series(_PADDING)])
        scores = self._word_scores(tokens.words, forms, context, at)
        with_last_tag, word = self._rows_by_last_tag(forms), context[at]
        begin = 0
        for end in dict.fromkeys(np.cumsum(np.bincount(position)).tolist()):
            here = at[begin:end]
            last_tag = history[here - 1]
            total = scores[begin:end] + self._history[last_tag, history[here - 2]]
            total += self._weights.take(with_last_tag[word[begin:end], last_tag], axis=0)
            history[here] = len(UPOS) - 1 - total.argmax(axis=1)
            begin = end
        return history[slot]

    def _word_scores(
        self, words: pl.Series, forms: pl.Series, context: Numbers, at: Numbers
    ) -> NDArray:
        """The part of each score that no earlier tag affects."""
        endings = forms.str.tail(3)
        own = self._lookup("i word", forms)[: len(words)]
        own += self._lookup("i suffix", words.str.tail(3))
        own += self._lookup("i pref1", words.str.head(1))
        scores = own.take(context[at], axis=0)
        for offset in (-2, -1, 1, 2):
            weights = self._lookup(f"i{offset:+} word", forms)
            if abs(offset) == 1:
                weights += self._lookup(f"i{offset:+} suffix", endings)
            scores += weights.take(context[at + offset], axis=0)
        return scores

    def _rows_by_last_tag(self, forms: pl.Series) -> Numbers:
        found = self._known("i-1 tag+i word", forms)
        rows = np.full((len(forms), len(_HISTORY)), -1, np.int32)
        rows[found["place"].to_numpy(), found["tag"].to_numpy()] = found["row"].to_numpy()
        return rows

    def _known(self, feature: str, values: pl.Series) -> pl.DataFrame:
        """The feature's rows for these values, each with its value's `place`."""
        asked = values.hash().to_frame("value").with_row_index("place")
        return asked.join(self._rows.get(feature, self._no_rows), on="value")

    def _find(self, feature: str, values: pl.Series, column: str) -> Numbers:
        found, numbers = self._known(feature, values), np.full(len(values), -1, np.intp)
        numbers[found["place"].to_numpy()] = found[column].to_numpy()
        return numbers

    def _lookup(self, feature: str, values: pl.Series) -> NDArray:
        return self._weights.take(self._find(feature, values, "row"), axis=0)


def _normal_forms(words: pl.Series) -> pl.Series:
    word = pl.col("word")
    form = (
        pl.when(word.str.contains("-", literal=True) & ~word.str.starts_with("-"))
        .then(pl.lit("!HYPHEN"))
        .when(word.str.contains(r"^[\d²³¹⁰⁴-⁹₀-₉]{4}$"))
        .then(pl.lit("!YEAR"))
        .when(word.str.contains(r"^[\d²³¹⁰⁴-⁹₀-₉]"))
        .then(pl.lit("!DIGITS"))
        .otherwise(word.str.to_lowercase())
    )
    return words.to_frame("word").select(form).to_series()
