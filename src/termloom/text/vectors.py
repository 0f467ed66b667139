"""Small word vectors, which tell how close a word is to a corpus's subject."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from termloom.text.caching import thread_safe_cache
from termloom.text.string_index import StringIndex
from termloom.text.taggers import MODELS

# Vectors are whole numbers, so that results do not depend on the order of a sum.
SCALE = 127


@thread_safe_cache
def load_vectors(language: str) -> tuple[StringIndex, NDArray[np.int8]] | None:
    """The words, and a column of numbers for each."""
    path = MODELS / f"{language}.vectors.parquet"
    if not path.exists():
        return None
    table = pl.read_parquet(path)
    return StringIndex(table["word"]), table.drop("word").to_numpy(order="fortran").T


def word_vectors(keys: pl.Series, language: str) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Which of these word keys have a vector, and the vectors of those."""
    if (loaded := load_vectors(language)) is None:
        return np.zeros(len(keys), np.bool_), np.zeros((0, 1), np.int64)
    words, vectors = loaded
    places = words.places(keys.str.to_lowercase())
    known = places >= 0
    return known, vectors.take(places[known], axis=1).T.astype(np.int64)


def subject_of(keys: pl.Series, weights: NDArray, language: str) -> NDArray[np.int64]:
    """The corpus's subject: the weighted sum of these words' vectors, scaled to a fixed length."""
    known, vectors = word_vectors(keys, language)
    total = np.rint(1000 * weights[known]) @ vectors
    return np.rint(SCALE**2 * total / (np.linalg.norm(total) or 1)).astype(np.int64)


def likeness(keys: pl.Series, subject: NDArray[np.int64], language: str) -> pl.Series:
    """Each word's cosine similarity to the subject, or null if the word has no vector."""
    known, vectors = word_vectors(keys, language)
    values = np.full(len(keys), np.nan)
    values[known] = vectors @ subject / SCALE**3
    return pl.Series(values, nan_to_null=True)
