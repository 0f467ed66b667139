"""Sentences as strings with one letter for each word, so that a regex can read their grammar.

A word of a cue has its role's letter (see `cues.ROLES`), and the others have these:

    N noun   P name   A adjective   V verb   E participle   X auxiliary   R adverb   n number
    p preposition   c conjunction   s subordinator   r pronoun   e other determiner   x the rest

Brackets, commas, colons, semicolons and full stops stand for themselves, "-" for a dash and "'" for
a possessive. Quotation marks have no letter, and neither have a cue's words after its first.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from termloom.methods.terms.definitions.cues import Cues
from termloom.text.capitals import normalise_case
from termloom.text.languages import Language
from termloom.text.taggers import Tagger
from termloom.text.tags import TAG, UPOS
from termloom.text.tokeniser import tokenise
from termloom.text.tokens import Numbers, Tokens

_OF_TAGS = {
    "NOUN": "N", "PROPN": "P", "ADJ": "A", "VERB": "V", "AUX": "X", "ADV": "R", "NUM": "n",
    "ADP": "p", "PART": "p", "CCONJ": "c", "SCONJ": "s", "PRON": "r", "DET": "e",
}  # fmt: skip
_SILENT = " "
_OF_MARKS = {
    **{mark: mark for mark in "(),;:.?"},
    **dict.fromkeys("—–-", "-"),
    **dict.fromkeys(["'s", "’s"], "'"),
    **dict.fromkeys("\"'“”„‘’‚«»‹›", _SILENT),
    "[": "(",
    "]": ")",
    "!": "?",
}


@dataclass(frozen=True)
class Symbols:
    """The letters of many sentences in one string, and each letter's place in its sentence."""

    letters: str
    bounds: list[int]  # sentence n has the letters from bounds[n] to bounds[n + 1]
    start: Numbers
    end: Numbers


def as_symbols(
    sentences: pl.Series, given_tags: pl.Series, language: Language, tagger: Tagger, cues: Cues
) -> Symbols:
    tokens = normalise_case(tokenise(sentences, language), language).tokens
    if not len(tokens):
        return Symbols("", [0] * (len(sentences) + 1), tokens.start, tokens.end)
    tags = tagger.tag(tokens, sentences, given_tags)
    letters = np.array([ord(_OF_TAGS.get(tag, "x")) for tag in UPOS], np.uint8)[tags]
    if endings := "|".join(filter(None, [language.past_participle, language.present_participle])):
        letters[(tags == TAG["VERB"]) & tokens.matching(endings)] = ord("E")
    letters[tokens.matching(r"^[\d.,]*\d$")] = ord("n")
    codes = {mark: ord(letter) for mark, letter in _OF_MARKS.items()}
    marks = tokens.each(tokens.words.replace_strict(codes, default=0, return_dtype=pl.UInt8))
    letters = np.where(marks, marks, letters)
    end = tokens.end.copy()
    _mark_cues(letters, end, tokens, tags, cues)
    kept = letters != ord(_SILENT)
    bounds = np.searchsorted(tokens.row[kept], np.arange(len(sentences) + 1))
    return Symbols(letters[kept].tobytes().decode(), bounds.tolist(), tokens.start[kept], end[kept])


def _mark_cues(letters: Numbers, end: Numbers, tokens: Tokens, tags: Numbers, cues: Cues) -> None:
    """Give each cue its letter. Where two overlap, the longer one counts."""
    words = dict.fromkeys(word for phrase in cues.symbols for word in phrase)
    numbers = {word: number for number, word in enumerate(words, 1)}
    cue_word = tokens.each(tokens.folded.replace_strict(numbers, default=0, return_dtype=pl.Int16))
    # In capitals it is an acronym or a label: "WHO", "vitamin A".
    capitals = tokens.matching(r"^\p{Lu}+$") & ~(tokens.opens & tokens.matching("^.$"))
    cue_word = np.where(capitals & (tags != TAG["DET"]), 0, cue_word)
    order = np.argsort(cue_word, kind="stable")
    firsts = np.searchsorted(cue_word[order], np.arange(len(words) + 2))
    # A word such as "measures" is a cue only as a verb.
    noun = (tags == TAG["NOUN"]) & ~tokens.before((tags == TAG["DET"]) | (tags == TAG["SCONJ"]))
    last = len(tokens) - 1
    for phrase, letter in sorted(cues.symbols.items(), key=lambda item: -len(item[0])):
        number = numbers[phrase[0]]
        at = order[firsts[number] : firsts[number + 1]]
        for offset, word in enumerate(phrase):
            following = np.minimum(at + offset, last)
            same = tokens.row[following] == tokens.row[at]
            at = at[same & (cue_word[following] == numbers[word]) & (at + offset <= last)]
        if letter in "FH" and len(phrase) == 1:
            at = at[~noun[at]]
        for offset in range(len(phrase)):
            letters[at + offset] = ord(_SILENT if offset else letter)
            cue_word[at + offset] = 0
        end[at] = end[at + len(phrase) - 1]
