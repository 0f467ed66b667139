"""Looking up the pairs of one word in all its inflections, or of a phrase."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.terms.tables import STRINGS
from termloom.text.keys import pair_form, word_keys
from termloom.text.languages import Language
from termloom.text.phrase_search import PhraseFinder
from termloom.text.phrases import WORD, folded
from termloom.text.tokeniser import tokenise

WORD_FORMS = pl.Schema({"key": pl.String, "forms": STRINGS})
_KEYED = pl.Schema({"key": pl.String, "word": pl.String})


@dataclass(frozen=True)
class Phrase:
    """Several words that are to be counted as one."""

    label: str  # how the rows show it
    finder: PhraseFinder

    @classmethod
    def of(cls, text: str, language: Language) -> Self | None:
        """None if the text is a single word."""
        if tokenise(pl.Series([text]), language).matching(WORD).sum() < 2:
            return None
        label = folded(pl.Series([" ".join(text.split())])).item()
        return cls(label, PhraseFinder.of([text], language, verbs=[0]))


def form_and_key(word: str, language: Language) -> tuple[str, str]:
    """How the pairs spell a word that a user typed, and the key that its inflections share."""
    form = folded(pl.Series([pair_form(word, language.code)]))
    return form.item(), word_keys(form, language).item()


def word_forms(pairs: nw.LazyFrame, language: Language, engine: Engine) -> nw.LazyFrame:
    """WORD_FORMS for the words of the pairs. A word whose only form is its key is left out."""
    sides = (pairs.select(word=side) for side in ("left", "right"))
    keyed = engine.map_batches(nw.concat(sides).unique(), partial(_keyed, language), _KEYED)
    return engine.map_groups([keyed], "key", _forms, WORD_FORMS)


def _keyed(language: Language, words: pl.DataFrame) -> pl.DataFrame:
    return words.with_columns(key=word_keys(words["word"], language))


def _forms(words: pl.DataFrame) -> pl.DataFrame:
    inflected = words.filter((pl.col("word") != pl.col("key")).any().over("key"))
    return inflected.group_by("key").agg(forms=pl.col("word").sort())
