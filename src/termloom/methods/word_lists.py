"""The user's own lists: stop words, terms to leave out and context words."""

from dataclasses import dataclass

import polars as pl

from termloom.text.capitals import normalise_case
from termloom.text.keys import word_keys
from termloom.text.languages import Language
from termloom.text.tokeniser import tokenise


@dataclass(frozen=True)
class WordLists:
    """Each list's entries as the user wrote them; None if the user gave no such list."""

    stopwords: list[str] | None = None
    exclude: list[str] | None = None
    context_words: list[str] | None = None


def term_keys(terms: pl.Series, language: Language) -> pl.Series:
    """The key that each of these spellings has in running text."""
    tokens = normalise_case(tokenise(terms, language), language).tokens
    keys = pl.DataFrame({"row": tokens.row, "key": word_keys(tokens.words, language)[tokens.word]})
    joined = keys.filter(pl.col("key") != "").group_by("row").agg(pl.col("key").str.join(" "))
    return pl.repeat("", len(terms), eager=True).scatter(joined["row"], joined["key"])


def keys_of(entries: list[str] | None, language: Language) -> frozenset[str]:
    return frozenset(term_keys(pl.Series(entries), language) if entries else ())
