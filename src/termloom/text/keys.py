"""A term's key: the form that all its spellings share. docs/languages.md gives the rules."""

import re

import numpy as np
import polars as pl

from termloom.text.columns import places_of, repeated
from termloom.text.languages import Language, find_language
from termloom.text.lexicon import Lexicon, folded, shipped_lexicon
from termloom.text.patterns import alphabet_of, contains, narrowed
from termloom.text.tokens import HYPHENS
from termloom.text.unspaced import analyser

# Keys that differ only in these ("health care", "healthcare") are one concept.
_WORD_BREAKS = re.compile("[ -]")


def concept(key: str) -> str:
    return _WORD_BREAKS.sub("", key)


def word_keys(words: pl.Series, language: Language) -> pl.Series:
    """Each token's part of a key: words with spaces between them, or "" for a possessive."""
    if not language.spaced:
        words = analyser(language).standard_forms(words.str.normalize("NFKC"))
    lexicon = shipped_lexicon(language.code)
    # Most tokens are plain words, and regexes with groups are slow.
    marked = places_of(contains(words, r"[^\p{L}\d]"))
    pieces = _pieces(words[marked])
    keys = _piece_keys(pl.concat([words, pieces.explode()]), lexicon)
    # Joining all and splitting again is quicker than grouping. No token holds a tab.
    gaps = repeated(" ", len(keys) - len(words))
    gaps.scatter(np.cumsum(pieces.list.len().to_numpy(), dtype=np.int64) - 1, "\t")
    joined = (keys[len(words) :] + gaps).str.join("").str.split("\t").explode()
    return keys[: len(words)].scatter(marked, joined[: len(marked)])


def pair_forms(words: pl.Series, language: Language) -> pl.Series:
    """The form under which collocations count each lower-case word: 予約 for ご予約."""
    if not language.keyed_pairs:
        return words
    plain = analyser(language).standard_forms(words.str.normalize("NFKC"))
    return plain.str.replace_all(" ", "", literal=True)


def pair_form(word: str, code: str) -> str:
    """The form under which collocations count a word that the user looks up."""
    return pair_forms(pl.Series([word.strip()]), find_language(code)).item()


def _pieces(words: pl.Series) -> pl.Series:
    """Use one kind of apostrophe and hyphen, and split at a hyphen between letters."""
    word, alphabet = pl.col("word"), alphabet_of(words)
    if alphabet:
        word = word.str.replace_all("[’‘ʼ]", "'").str.replace_all(f"[{HYPHENS}]", "-")
    split = word
    # Twice, as matches cannot overlap: "a-b-c".
    for _ in range(2):
        split = split.str.replace_all(narrowed(r"([\p{L}\p{M}])-(\p{L})", alphabet), "$1 $2")
        split = split.str.replace_all(narrowed(r"(\d)-(\d)", alphabet), "$1–$2")
    dotted, without_dots, others = words.to_frame("word").select(
        dotted=word.str.contains(narrowed(r"^(?:\p{L}\.){2,}$", alphabet)),
        without_dots=word.str.replace_all(".", "", literal=True),
        others=split.str.replace(r"^'[sS]?$", ""),
    )
    return without_dots.zip_with(dotted, others).str.split(" ")


def _piece_keys(pieces: pl.Series, lexicon: Lexicon) -> pl.Series:
    keys = lexicon.respelled(lexicon.uninflected(folded(pieces)))
    found = places_of(contains(pieces, r"\p{Lu}[\p{Lu}\d]+(?:'?s)?$|.\p{Lu}$"))
    if not len(found):
        return keys
    acronyms = pieces[found].str.replace(r"'?s$", "")
    lower = folded(acronyms)
    is_short_word = pl.Series(lexicon.short_words.holds(lower))
    spells_a_word = (acronyms == acronyms.str.to_uppercase()) & is_short_word
    return keys.scatter(found, acronyms.zip_with(spells_a_word, lexicon.respelled(lower)))
