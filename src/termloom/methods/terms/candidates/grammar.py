"""What one occurrence says about its term's dictionary form: its gender, and its capital."""

from enum import IntFlag, auto

import numpy as np
import polars as pl

from termloom.methods.terms.candidates.kinds import of_kind
from termloom.text.languages import Language
from termloom.text.lexicon import folded
from termloom.text.tokens import Flags, Numbers, Tokens


class Grammar(IntFlag):
    # The genders that its article and its first adjective allow. None, if they say nothing.
    M = auto()
    F = auto()
    N = auto()
    ADJECTIVE = auto()  # its first word is one
    SENTENCE_CAPITAL = auto()  # it opens a sentence, with a word that would else have no capital
    KEYWORD = auto()  # an ordinary word in capitals beside lower-case ones: "an INSERT command"


def grammar_marks(
    tokens: Tokens, kinds: Numbers, all_capitals: Flags, keys: pl.Series, language: Language
) -> Numbers:
    """For each token, the `Grammar` of a match that starts there."""
    adjective = of_kind(kinds, "ADJ", "PARTICIPLE")
    common = ~of_kind(kinds, "PROPN")
    if language.capital_nouns:
        common = adjective & tokens.before(adjective | of_kind(kinds, "NOUN", "PROPN"))
    capital = tokens.opens & common & tokens.matching(r"^\p{Lu}\p{Ll}[\p{Ll}-]*$")
    marks = adjective * np.int8(Grammar.ADJECTIVE) | capital * np.int8(Grammar.SENTENCE_CAPITAL)
    lower = tokens.matching(r"^\p{Ll}") & ~all_capitals
    marks |= (all_capitals & (tokens.after(lower) | tokens.before(lower))) * np.int8(
        Grammar.KEYWORD
    )
    if language.gender_cues:
        marks |= _genders(tokens, adjective, keys, language)
    return marks


def _genders(tokens: Tokens, adjective: Flags, keys: pl.Series, language: Language) -> Numbers:
    # A noun with no ending is singular, unless it is of a kind whose plural has none either.
    last_part = folded(tokens.words).str.extract(r"\p{L}*$", 0)
    uninflected = tokens.each(keys.str.extract(r"\p{L}*$", 0) == last_part)
    singular = uninflected & ~tokens.each(keys.str.contains("e[lnr]$"))
    places = np.where(adjective, len(tokens) - 1, np.arange(len(tokens)))
    noun = np.minimum.accumulate(places[::-1])[::-1]
    # Some nouns decline like adjectives, and their ending says as much.
    declined = adjective | ~uninflected

    genders = np.zeros(len(tokens), np.int8)
    for cue in language.gender_cues:
        found = tokens.after(tokens.among(cue.articles)) if cue.articles else adjective.copy()
        if cue.ending:
            found &= declined & tokens.matching(cue.ending)
        if cue.or_plural:
            found &= singular[noun]
        genders[found] = sum(Grammar[letter] for letter in cue.genders.upper())
    return genders
