"""Rebuild the shipped lexicons. docs/models.md says what the folders must hold."""

import argparse
import re
from pathlib import Path

import polars as pl
from dictionaries import lemmas, wordnet, zipfs
from endings import ending_rows, gender_rows
from grammar import english_verbs, genders, usual_plurals
from inflection import base_forms
from spelling import RULES, american_spellings

from termloom.config.languages import NAMES
from termloom.text.languages import find_language
from termloom.text.lexicon import LEXICONS, SCHEMA, SHORTEST_INFLECTED, Lexicon, folded


def build(code: str, corpora: Path, word_lists: Path) -> None:
    stop_words = find_language(code).stop_words
    bases = base_forms(corpora, code) | {word: word for word in sorted(stop_words)}
    pairs = zip(folded(pl.Series([*bases])), folded(pl.Series([*bases.values()])), strict=True)
    bases = {word: base for word, base in pairs if len(word) >= SHORTEST_INFLECTED}
    # Dutch and German form compounds freely, so a word that ends in a short word is probably a
    # compound of it. In other languages that is more often a coincidence.
    heads = 4 if code in ("nl", "de") else 6
    rows = [("ending", *row) for row in ending_rows(bases, heads)]
    rows += [("short", word, 0, "") for word in _short_words(code, corpora, stop_words)]
    rows += [("plural", word, 0, "") for word in usual_plurals(corpora, code, bases)]
    if known := genders(corpora, code, bases):
        rows += [("gender", *row) for row in gender_rows(known, heads)]
    if code == "en":
        rows += [("verb", word, 0, "") for word in english_verbs(corpora)]
        rows += [("rule", pattern, 0, replacement) for pattern, replacement in RULES]
        spellings = sorted(american_spellings(word_lists).items())
        ruled = Lexicon.from_table(_table(rows)).respelled(pl.Series([w for w, _ in spellings]))
        rows += [
            ("spelling", word, 0, spelt)
            for (word, spelt), by_rules in zip(spellings, ruled, strict=True)
            if spelt != by_rules and bases.get(word, word) == word
        ]
    table = _table(rows)
    found = Lexicon.from_table(table).uninflected(pl.Series(list(bases)))
    assert found.to_list() == list(bases.values())
    table.write_parquet(LEXICONS / f"{code}.parquet", compression_level=19)
    print(code, f"{len(bases):,} forms in", dict(table["kind"].value_counts().rows()))


def _short_words(code: str, corpora: Path, stop_words: frozenset[str]) -> list[str]:
    known = lemmas(code)

    def ordinary(word: str) -> bool:
        if code == "en":
            return known.get(word, word) in wordnet(corpora, code)
        return (word in known and known[word].islower()) or (code == "de" and word.title() in known)

    return sorted(
        word
        for word, zipf in zipfs(code).items()
        if 2 <= len(word) <= 5 and word.isalpha() and re.search("[aeiouyà-ü]", word)
        if word in stop_words or (zipf >= 3 and len(word) > 2 and ordinary(word))
    )


def _table(rows: list[tuple[str, str, int, str]]) -> pl.DataFrame:
    return pl.DataFrame(rows, SCHEMA, orient="row")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("word_lists", type=Path, help="the folder with SCOWL's word lists")
    parser.add_argument("--language", action="append", choices=NAMES)
    given = parser.parse_args()
    for code in given.language or NAMES:
        build(code, given.nltk_data / "corpora", given.word_lists)
