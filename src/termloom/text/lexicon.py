"""What a language's shipped lexicon knows of lower-case words: inflection, gender and spelling."""

from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from termloom.text.caching import thread_safe_cache
from termloom.text.columns import places_of
from termloom.text.patterns import alphabet_of, contains
from termloom.text.string_index import StringIndex

LEXICONS = Path(__file__).with_name("lexicons")
SCHEMA = pl.Schema({"kind": pl.String, "word": pl.String, "cut": pl.UInt8, "add": pl.String})
SHORTEST_INFLECTED = 3


def folded(words: pl.Series) -> pl.Series:
    """The form in which lexicons hold words."""
    lower = words.str.to_lowercase()
    is_ascii = not alphabet_of(lower)
    return lower if is_ascii else lower.str.replace_many(["ß", "œ", "ĳ"], ["ss", "oe", "ij"])


@dataclass(frozen=True)
class Lexicon:
    # Word endings, spelled backwards and sorted. A word takes the rule of the last row at or before
    # its own backwards spelling: remove `cut` letters, then append `add`. So the longest known
    # ending decides, which also works for compounds and new words.
    endings: pl.DataFrame
    # Whole words (`word`) with their standard spelling (`add`).
    spellings: pl.DataFrame
    # A regex and its replacement, for words that `spellings` lacks.
    spelling_rules: tuple[tuple[str, str], ...]
    # Ordinary words that an acronym might spell.
    short_words: StringIndex
    # Endings of base forms, looked up as `endings` are. See `genders` for the values of `add`.
    gender_endings: pl.DataFrame
    # Plural words and phrases that general language seldom uses in the singular.
    usual_plurals: StringIndex
    # The base forms of the verbs that are also nouns.
    noun_verbs: StringIndex

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        def rows(kind: str) -> pl.DataFrame:
            return kinds.get((kind,), table.clear())

        kinds = table.partition_by("kind", as_dict=True)
        return cls(
            endings=rows("ending"),
            spellings=rows("spelling"),
            spelling_rules=tuple(rows("rule")["word", "add"].rows()),
            short_words=StringIndex(rows("short")["word"]),
            gender_endings=rows("gender"),
            usual_plurals=StringIndex(rows("plural")["word"]),
            noun_verbs=StringIndex(rows("verb")["word"]),
        )

    def uninflected(self, words: pl.Series) -> pl.Series:
        if self.endings.is_empty():
            return words
        rules = _by_ending(self.endings, words).hstack([words.alias("form")])
        return rules.select(_changed(pl.col("cut"), pl.col("add"))).to_series()

    def base_forms(self, words: pl.Series) -> pl.Series:
        """As `uninflected`, for words as they are written: "Verstöße" gives "Verstoß"."""
        if self.endings.is_empty():
            return words
        rules = _by_ending(self.endings, folded(words)).hstack([words.alias("form")])
        form, cut, add = pl.col("form"), pl.col("cut").cast(pl.Int64), pl.col("add")
        # The rules count ß as two letters.
        sharp = form.str.tail(cut).str.contains("ß", literal=True) & (cut > 0)
        add = pl.when(sharp).then(add.str.replace("ss", "ß", literal=True)).otherwise(add)
        bases = rules.select(_changed(cut - sharp.cast(pl.Int64), add)).to_series()
        # The first letter may change too: "Ärzte".
        if (bases.str.head(1) == words.str.head(1)).all():
            return bases
        lost_capital = contains(words, r"^\p{Lu}") & contains(bases, r"^\p{Ll}")
        return bases.str.to_titlecase().zip_with(lost_capital.fill_null(False), bases)

    def genders(self, bases: pl.Series) -> pl.Series:
        """Each noun's genders, the usual one first, as letters: "m", "f" and "n".

        Dutch nouns that take "de" have "m". A noun that has no singular has "p", one that
        declines like an adjective "a", a borrowed one of no settled gender "?", and an unknown
        one "".
        """
        return _by_ending(self.gender_endings, bases)["add"]

    def respelled(self, words: pl.Series) -> pl.Series:
        if not self.spelling_rules:
            return words
        any_rule = "|".join(pattern for pattern, _ in self.spelling_rules)
        found = places_of(words.str.contains(any_rule))
        respelled = words.clone()
        if len(found):
            respelled.scatter(found, words[found].to_frame("word").select(self._ruled).to_series())
        places = self._listed_spellings.places(words)
        listed = np.flatnonzero(places >= 0)
        if len(listed):
            respelled.scatter(listed, self.spellings["add"][places[listed]])
        return respelled

    @cached_property
    def _ruled(self) -> pl.Expr:
        return reduce(
            lambda word, rule: word.str.replace_all(*rule), self.spelling_rules, pl.col("word")
        )

    @cached_property
    def _listed_spellings(self) -> StringIndex:
        return StringIndex(self.spellings["word"])


def _by_ending(endings: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    # The space marks the start of the word.
    place = endings["word"].search_sorted(words.str.reverse() + pl.Series([" "]), side="right") - 1
    return pl.DataFrame([endings["cut"][place], endings["add"][place]])


def _changed(cut: pl.Expr, add: pl.Expr) -> pl.Expr:
    word, length = pl.col("form"), pl.col("form").str.len_chars()
    changed = word.str.head(length.cast(pl.Int64) - cut) + add
    return pl.when(length >= SHORTEST_INFLECTED).then(changed).otherwise(word)


@thread_safe_cache
def shipped_lexicon(language: str) -> Lexicon:
    """Empty for a language that has none."""
    path = LEXICONS / f"{language}.parquet"
    return Lexicon.from_table(pl.read_parquet(path) if path.is_file() else SCHEMA.to_frame())
