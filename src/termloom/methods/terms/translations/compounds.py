"""Splitting compounds, so that "Wärmepumpe" can be aligned with both "heat" and "pump"."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from termloom.text.frequencies import ORDINARY, general_frequencies
from termloom.text.languages import Language
from termloom.text.lexicon import folded

# For each language that writes compounds as one word, the letters that may join their parts.
LINKING_LETTERS = {"de": ("", "s", "n", "en", "es", "e"), "nl": ("", "s", "en", "e", "n")}
SHORTEST_PART = 4
# If the first part is no known word, both parts must be this long.
SHORTEST_UNKNOWN_PART = 5
LONGEST_COMPOUND = 64
# A split scores the Zipf frequencies of its parts, and this much for each letter of the last part.
LETTER_SCORE = 0.3
# The frequency that is assumed for a word that only the corpus has.
CORPUS_ZIPF = 3.5


def split_compounds(words: pl.Series, language: Language) -> pl.Series:
    """Each lower-case word as a list of its parts. A part is a common word or one of `words`."""
    if language.code not in LINKING_LETTERS:
        return words.str.split(" ")
    general = general_frequencies(language.code, ORDINARY)
    known = dict.fromkeys(words, CORPUS_ZIPF)
    known.update(zip(folded(general["word"]), general["zipf"], strict=True))
    for word in language.stop_words:
        known.pop(word, None)
    splitter = _Splitter(known, LINKING_LETTERS[language.code])
    long = words.str.len_chars().is_between(2 * SHORTEST_PART, LONGEST_COMPOUND).arg_true()
    parts = pl.Series([splitter.split(word) for word in words.gather(long)], dtype=pl.String)
    return words.clone().scatter(long, parts).str.split(" ")


@dataclass(frozen=True)
class _Splitter:
    known: Mapping[str, float]  # words, with their Zipf frequencies
    linking_letters: tuple[str, ...]

    def split(self, word: str) -> str:
        """The word's parts, with spaces between them."""
        splits = []
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            if (head := word[cut:]) not in self.known:
                continue
            score = self.known[head] + LETTER_SCORE * len(head)
            if first := self._first_part(word[:cut]):
                splits.append((score + self.known[first], first, head))
            elif min(cut, len(head)) >= SHORTEST_UNKNOWN_PART:
                splits.append((score, word[:cut], head))
        return " ".join(map(self.split, max(splits)[1:])) if splits else word

    def _first_part(self, letters: str) -> str | None:
        """The known word that these letters stand for: "arbeit" for "arbeits", or "schule"."""
        forms = [*(letters.removesuffix(link) for link in self.linking_letters), letters + "e"]
        return next((f for f in forms if len(f) >= SHORTEST_PART and f in self.known), None)
