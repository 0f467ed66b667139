"""Reading the traits of matches off the tokens around them."""

import numpy as np

from termloom.methods.terms.candidates.filters import Matches
from termloom.methods.terms.candidates.kinds import of_kind
from termloom.methods.terms.candidates.traits import Trait
from termloom.text.languages import Language
from termloom.text.tokens import Flags, Numbers, Tokens


def running_count(flags: Flags) -> Numbers:
    """How many flagged tokens come before each place, the end included."""
    return np.concatenate([[0], np.cumsum(flags, dtype=np.int32)])


class Surroundings:
    def __init__(
        self,
        tokens: Tokens,
        kinds: Numbers,
        all_capitals: Flags,
        found: list[Matches],
        language: Language,
    ) -> None:
        first_of_row = np.searchsorted(tokens.row, np.arange(tokens.row[-1] + 1))
        self.sentence = tokens.sentence - tokens.sentence[first_of_row][tokens.row]

        # The furthest that a match reaches from each token, and from any token before it.
        self._reach = np.full(len(tokens), -1, np.int32)
        for matches in found:
            self._reach[matches.first] = matches.first + matches.length - 1
        self._covered = np.concatenate([[-1], np.maximum.accumulate(self._reach)])

        noun = of_kind(kinds, "NOUN", "PROPN")
        self._nouns = running_count(noun)
        code = tokens.matching(r"\p{Lu}.*\p{Lu}|\p{L}\d|^\p{L}\p{L}?$|_") & ~tokens.matching(
            r"\p{Ll}{4}"
        )
        self._codes = running_count(code & noun)
        plural = noun & tokens.matching(r"\p{Ll}[\p{Ll}--cisu]s$") & tokens.before(noun)
        self._plurals = running_count(plural)
        preposition = of_kind(kinds, "ADP")
        self._led, self._followed = tokens.after(preposition), tokens.before(preposition)
        modifier = of_kind(kinds, "NOUN", "PROPN", "ADJ", "LETTER", "PARTICIPLE")
        self._left = _bits(
            {
                Trait.OPENS: ~tokens.after(modifier),
                Trait.COUNTED: tokens.after(tokens.matching(r"^\d")),
            }
        )
        # Headings in Title Case hold no lower-case noun.
        lower = tokens.matching(r"^\p{Ll}")
        prose = np.bincount(
            tokens.sentence, lower & ~all_capitals & (modifier | of_kind(kinds, "VERB"))
        )
        cased = ~tokens.opens & ~all_capitals & (prose > 0)[tokens.sentence]
        name = of_kind(kinds, "PROPN") if language.capital_nouns else True
        self._right = _bits(
            {
                Trait.ENDS: ~tokens.before(noun),
                Trait.BEFORE_PREPOSITION: self._followed,
                Trait.CASED: cased,
                Trait.NAMED: cased & name & tokens.matching(r"^\p{Lu}\p{Ll}[\p{Ll}-]"),
            }
        )

    def traits(self, first: Numbers, last: Numbers) -> Numbers:
        own = _bits(
            {
                Trait.ALONE: (self._reach[first] == last) & (self._covered[first] < last),
                Trait.ADJECTIVAL: self._nouns[last + 1] == self._nouns[first],
                Trait.CODED: self._codes[last + 1] > self._codes[first],
                Trait.PLURAL_MODIFIER: self._plurals[last] > self._plurals[first],
                Trait.AMID_PREPOSITIONS: self._led[first] & self._followed[last],
            }
        )
        return self._left[first] | self._right[last] | own


def _bits(flags: dict[Trait, Flags]) -> Numbers:
    return np.bitwise_or.reduce([held * np.int16(trait) for trait, held in flags.items()])
