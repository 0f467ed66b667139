"""Marking a passage's short forms, and the long forms that it gives them.

A short form is an acronym, or a phrase that starts or ends with one: "ACE inhibitor". A text
defines such a phrase by defining the acronym inside it: "angiotensin-converting enzyme (ACE)
inhibitor".
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from termloom.methods.terms.candidates.filters import Matches
from termloom.methods.terms.candidates.kinds import ACRONYM
from termloom.methods.terms.candidates.long_forms import find_definitions
from termloom.methods.terms.candidates.speller import Speller
from termloom.methods.terms.candidates.traits import Trait
from termloom.text.columns import with_values
from termloom.text.languages import Language
from termloom.text.tokens import Flags, Numbers, Tokens

_LONGEST_ACRONYM = 10
_BRACKET = 3  # tokens: "(", the acronym and ")"
# This many tokens after a definition's bracket may belong to a phrase that goes on there.
_FOLLOWING = 3


@dataclass(frozen=True)
class Acronyms:
    shaped: Flags  # the tokens that are candidates and look like acronyms
    # For each definition: the acronym's token, and its long form's first token, length and key.
    token: Numbers
    begin: Numbers
    length: Numbers
    long_form: pl.Series
    matched: Flags  # the long form is a candidate

    @classmethod
    def find(
        cls, tokens: Tokens, found: list[Matches], speller: Speller, language: Language
    ) -> Self:
        shaped = np.zeros(len(tokens), np.bool_)
        short = (tokens.word_lengths <= _LONGEST_ACRONYM).take(tokens.word)
        shaped[found[0].first] = (tokens.matching(ACRONYM) & short)[found[0].first]
        spans = np.array(sorted(find_definitions(tokens, shaped, language.stop_words)), np.int64)
        token, begin, length = spans.reshape(-1, 3).T
        long_form, matched = speller.keys(begin, begin + length - 1), np.zeros(len(token), np.bool_)
        for size in set(length.tolist()):
            if size <= len(found):
                rows = np.flatnonzero(length == size)
                matched[rows] = np.isin(begin[rows], found[size - 1].first, kind="table")
        # A long form that is an acronym itself may be counted with its own long form.
        matched &= (length > 1) | ~shaped[begin]
        return cls(shaped, token, begin, length, long_form, matched)

    def around_brackets(self, tokens: Tokens, content: Flags) -> tuple[Numbers, Numbers]:
        """The tokens of each "long form (ACRONYM) noun", without the bracket.

        Gives their places, and the definition that each belongs to.
        """
        goes_on = tokens.before(tokens.one_of(")") & tokens.before(content))
        rows = np.flatnonzero((self.token == self.begin + self.length + 1) & goes_on[self.token])
        sizes = self.length[rows] + _FOLLOWING
        owner = np.repeat(rows, sizes)
        step = np.arange(len(owner)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        places = self.begin[owner] + step + _BRACKET * (step >= self.length[owner])
        inside = tokens.sentence.take(places, mode="clip") == tokens.sentence[self.token[owner]]
        inside &= places < len(tokens)
        # The phrase goes on only as far as nouns and adjectives do.
        after = step >= self.length[owner]
        breaks = np.cumsum(after & ~content.take(places, mode="clip"))
        inside &= breaks == np.repeat(breaks[np.cumsum(sizes) - sizes], sizes)
        return places[inside], owner[inside]


def with_short_forms(
    table: pl.DataFrame, acronyms: Acronyms, tokens: Tokens, speller: Speller
) -> pl.DataFrame:
    """Fill in `short`, `long_form` and their traits. Rows that have a `short` keep it.

    The table has each match's `first` and `last` token, and starts with the single words in order.
    """
    first, last = table["first"].to_numpy(), table["last"].to_numpy()
    shaped, single = acronyms.shaped, first == last
    words = np.flatnonzero(single & shaped[first])
    defining = words[np.searchsorted(first[words], acronyms.token)]
    # A phrase that is some acronym's long form is not treated as a short form, or it could be
    # counted under another concept than that acronym.
    end_of_long_form = np.full(len(tokens), -1)
    end_of_long_form[acronyms.begin] = acronyms.begin + acronyms.length - 1
    movable = (shaped[first] != shaped[last]) & (end_of_long_form[first] != last)
    phrases = np.flatnonzero(movable & table["short"].is_null().to_numpy())

    # "chronic heart failure (HF)" defines "chronic HF".
    ending_here = np.full(len(tokens), -1)
    ending_here[acronyms.begin + acronyms.length - 1] = np.arange(len(acronyms.token))
    wider = np.flatnonzero((ending_here[last] >= 0) & ~shaped[first] & ~shaped[last])
    wider = wider[first[wider] < acronyms.begin[ending_here[last[wider]]]]
    definition, keys = ending_here[last[wider]], table["key"]

    short, long_form = table["short"].clone(), table["long_form"].clone()
    if len(phrases):
        short.scatter(phrases, keys[phrases])
    if len(wider):
        modifiers = keys[wider].str.strip_suffix(acronyms.long_form[definition])
        short.scatter(wider, modifiers + speller.token_keys(acronyms.token[definition]))
        long_form.scatter(wider, keys[wider])
    if len(words):
        short.scatter(words, table["spelling"][words].str.strip_suffix("s"))
    traits = table["traits"].to_numpy(writable=True)
    traits[words] |= Trait.ACRONYM.value
    traits[long_form.is_not_null().to_numpy()] |= Trait.LONG_FORM_MATCHED.value
    traits[defining[acronyms.matched]] |= Trait.LONG_FORM_MATCHED.value
    return with_values(
        table,
        short=short,
        short_form=short.is_not_null(),
        long_form=long_form.scatter(defining, acronyms.long_form),
        traits=traits,
    )
