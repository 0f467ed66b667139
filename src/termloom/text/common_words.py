"""The commonest words of many languages, as evidence of which language a text is in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import numpy.typing as npt
import polars as pl

from termloom.text.caching import thread_safe_cache
from termloom.text.frequencies import ORDINARY, commonest_words, zipf
from termloom.text.string_index import StringIndex

# The languages in the Latin script that are told apart. Others are noticed by their script.
LATIN_LANGUAGES = {
    "en": "English",
    "fr": "French",
    "nl": "Dutch",
    "de": "German",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "ca": "Catalan",
    "ro": "Romanian",
    "sv": "Swedish",
    "da": "Danish",
    "nb": "Norwegian",
    "fi": "Finnish",
    "pl": "Polish",
    "cs": "Czech",
    "hu": "Hungarian",
    "tr": "Turkish",
    "id": "Indonesian",
    "vi": "Vietnamese",
}
SCRIPTS = ("Latin", "Cyrillic", "Greek", "Arabic", "Hebrew", "Devanagari", "Thai", "Hangul")
# Zipf frequencies. About 300 words of a language are this common, and they fill half its prose.
_COMMON = 5.5
# A word speaks for one language against another if it is ten times as frequent there.
_MARGIN = 1.0
_TELLING_WORDS = 40


@dataclass(frozen=True)
class CommonWords:
    """Common words as evidence for or against a text being in "our own" language, the corpus's."""

    words: pl.Series
    others: list[str]  # the names of the other languages
    # For each word and other language: 1 if it speaks for that, -1 if for our own, or else 0.
    votes: npt.NDArray[np.int8]
    telling: list[str]  # the commonest words that speak for our own against all the others
    script: str | None  # of our own language, if it is one of SCRIPTS

    @cached_property
    def foreign_words(self) -> StringIndex:
        """The words that speak for any other language."""
        return StringIndex(self.words[np.flatnonzero((self.votes > 0).any(axis=1))])


@thread_safe_cache
def common_words(language: str) -> CommonWords | None:
    """None for a language that `wordfreq` does not know."""
    if not (own := commonest_words(language, _COMMON)):
        return None
    others = [code for code in LATIN_LANGUAGES if code != language]
    lists = [commonest_words(code, _COMMON) for code in others]
    # Lone letters are words in some language, but mostly labels and symbols.
    every = dict.fromkeys(word for known in (own, *lists) for word in known)
    places = {word: n for n, word in enumerate(w for w in every if len(w) > 1 and w.isalpha())}
    words = pl.Series("word", list(places))
    elsewhere = np.zeros((len(words), len(others)))
    for column, known in enumerate(lists):
        listed = [word for word in known if word in places]
        elsewhere[[places[word] for word in listed], column] = [known[word] for word in listed]
    here = zipf(words, language, ORDINARY).to_numpy()[:, None]
    for_other = elsewhere > here + _MARGIN
    for_own = (here >= _COMMON) & (here > elsewhere + _MARGIN)
    votes = for_other.astype(np.int8) - for_own
    sample = pl.Series(list(own))
    script = next(
        (s for s in SCRIPTS if 2 * sample.str.contains(rf"\p{{{s}}}").sum() > len(own)), None
    )
    telling = words.gather(np.flatnonzero(for_own.all(axis=1))).head(_TELLING_WORDS).to_list()
    return CommonWords(words, [LATIN_LANGUAGES[code] for code in others], votes, telling, script)
