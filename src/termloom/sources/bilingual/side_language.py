"""Telling the language of a side that its file does not name."""

from collections.abc import Iterable

import polars as pl

from termloom.config.languages import NAMES
from termloom.text.detect import unspaced_language
from termloom.text.frequencies import zipf

# ISO 639's code for a language that is not known.
UNDETERMINED = "und"

_SAMPLE_CHARACTERS = 20_000
_FEWEST_WORDS = 3
# These would otherwise be taken for the nearest of Termloom's own languages.
_OTHERS = ("it", "pt", "ca", "ro", "sv", "da", "pl", "cs", "ru")
# Zipf frequencies. Only everyday words are looked up, as their lists load quickly. The words of a
# text average well over `_LEAST_MEAN` in its own language, and about 1 in an unrelated one.
_EVERYDAY = 3.5
_LEAST_MEAN = 2.4
_JARGON_MEAN = 2.6
_PLAIN_MEAN = 4.6
_LEAD = 1.15


def side_language(texts: Iterable[str], expected: str) -> str | None:
    """A code, UNDETERMINED if no known language fits, or None if there is too little to judge."""
    sample = pl.Series([" ".join(texts)[:_SAMPLE_CHARACTERS]])
    if unspaced := unspaced_language(sample)[0]:
        return str(unspaced)
    words = sample.str.to_lowercase().str.extract_all(r"\p{L}{2,}").explode().drop_nulls()
    if len(words) < _FEWEST_WORDS:
        return None

    def mean(code: str, least: float = _EVERYDAY) -> float:
        return float(zipf(words, code, least).sum()) / len(words)

    if mean(expected) >= _PLAIN_MEAN:
        return expected
    best = max(sorted({*NAMES, *_OTHERS, expected}), key=mean)
    if mean(best) < _LEAST_MEAN:
        # Jargon has few everyday words, but the full list of its language has the others.
        return expected if mean(expected, 0) >= _JARGON_MEAN else UNDETERMINED
    return best if mean(best) > _LEAD * mean(expected) else expected
