"""What a language's shipped lexicon knows of lower-case words: inflection and spelling."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from termloom.text.caching import thread_safe_cache

LEXICONS = Path(__file__).with_name("lexicons")
SCHEMA = pl.Schema({"kind": pl.String, "word": pl.String, "cut": pl.UInt8, "add": pl.String})
SHORTEST_INFLECTED = 3


def folded(words: pl.Series) -> pl.Series:
    """The form in which lexicons hold words."""
    return words.str.to_lowercase().str.replace_many(["ß", "œ", "ĳ"], ["ss", "oe", "ij"])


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
    short_words: list[str]

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        endings, spellings, rules, short = (
            table.filter(pl.col("kind") == kind) for kind in ("ending", "spelling", "rule", "short")
        )
        return cls(endings, spellings, tuple(rules["word", "add"].rows()), short["word"].to_list())

    def uninflected(self, words: pl.Series) -> pl.Series:
        if self.endings.is_empty():
            return words
        # The space marks the start of the word.
        place = self.endings["word"].search_sorted(words.str.reverse() + " ", side="right") - 1
        word, length = pl.col("form"), pl.col("form").str.len_chars()
        changed = word.str.head(length.cast(pl.Int64) - pl.col("cut")) + pl.col("add")
        rules = self.endings["cut", "add"][place].with_columns(form=words)
        chosen = pl.when(length >= SHORTEST_INFLECTED).then(changed).otherwise(word)
        return rules.select(chosen).to_series()

    def respelled(self, words: pl.Series) -> pl.Series:
        if not self.spelling_rules:
            return words
        any_rule = "|".join(pattern for pattern, _ in self.spelling_rules)
        found = words.str.contains(any_rule).arg_true()
        ruled = words.gather(found)
        for pattern, replacement in self.spelling_rules:
            ruled = ruled.str.replace_all(pattern, replacement)
        listed = words.to_frame("word").join(
            self.spellings, on="word", how="left", maintain_order="left"
        )["add"]
        return listed.fill_null(words.clone().scatter(found, ruled))


@thread_safe_cache
def shipped_lexicon(language: str) -> Lexicon:
    """Empty for a language that has none."""
    path = LEXICONS / f"{language}.parquet"
    return Lexicon.from_table(pl.read_parquet(path) if path.is_file() else SCHEMA.to_frame())
