"""Telling capitals that shout, as in a heading, from capitals that make an acronym."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from termloom.text.frequencies import ORDINARY, zipf
from termloom.text.languages import Language
from termloom.text.tokens import Flags, Tokens, encode

# An ordinary word of this many letters is seldom an acronym.
_LONG_WORD = 6
_EVERYDAY = 4.5


@dataclass(frozen=True)
class Calmed:
    tokens: Tokens  # with the shouted words in lower case
    shouted: Flags


def calm(tokens: Tokens, language: Language) -> Calmed:
    shouted = _shouted(tokens, language)
    if not shouted.any():
        return Calmed(tokens, shouted)
    loud, place = np.unique(tokens.word[shouted], return_inverse=True)
    words, new = encode(pl.concat([tokens.words, tokens.words.gather(loud).str.to_lowercase()]))
    word = new[tokens.word]
    word[shouted] = new[len(tokens.words) + place]
    return Calmed(replace(tokens, words=words, word=word), shouted)


def _shouted(tokens: Tokens, language: Language) -> Flags:
    capitals = tokens.words.str.contains(r"^['’]S$|^\p{Lu}[\p{Lu}'’-]+$")
    upper = tokens.each(capitals)
    if not upper.any():
        return upper
    frequency = np.zeros(len(capitals))
    frequency[capitals.to_numpy()] = zipf(tokens.folded.filter(capitals), language.code, ORDINARY)
    length = tokens.words.str.len_chars().to_numpy()
    long_word = ((length >= _LONG_WORD) & (frequency >= ORDINARY))[tokens.word]
    everyday = ((length >= 4) & (frequency >= _EVERYDAY))[tokens.word]

    # A run holds no lower-case letter. Acronyms come in runs too, but not among plain words.
    lower = tokens.matching(r"\p{Ll}")
    run = np.cumsum(lower | tokens.opens | np.roll(lower, 1), dtype=np.int32)
    heading = tokens.opens & (tokens.closes | tokens.before(tokens.matching("^:$")))
    plain = long_word | heading & everyday
    stop_word = tokens.among(language.stop_words)
    evidence = np.bincount(run, upper * (2 * plain + (everyday | stop_word)))
    shouted = upper & (evidence >= 2)[run]

    # What a text writes in capitals in mid-sentence is an acronym in its headings too.
    use = tokens.row.astype(np.int64) * len(length) + tokens.word
    shouted[shouted] = ~np.isin(use[shouted], use[upper & ~shouted & ~stop_word])
    return shouted
