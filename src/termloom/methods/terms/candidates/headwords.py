"""Choosing each term's headword among the dictionary forms of its spellings."""

from enum import IntFlag

import numpy as np
import polars as pl

from termloom.engines.batches import computed
from termloom.methods.terms.candidates.fixed_plurals import is_fixed_plural
from termloom.methods.terms.candidates.grammar import Grammar
from termloom.methods.terms.candidates.traits import Trait
from termloom.text.columns import places_of, with_values
from termloom.text.dictionary_forms import dictionary_forms
from termloom.text.frequencies import ORDINARY, zipf
from termloom.text.languages import Language
from termloom.text.patterns import alphabet_of, contains, narrowed
from termloom.text.string_index import distinct_pairs, hashes_of
from termloom.text.tokens import Flags, Numbers

# Headings and cross-references put capitals on any word. So a use in running text has more votes
# than another, and lower case has more than Title Case.
RUNNING_TEXT_VOTES = 4
LOWER_CASE_FACTOR = 3
# Cross-references repeat a heading in running text, so its Title Case counts for less again.
HEADING_DIVISOR = 5
# A relative "das" looks like an article, so a spelling is neuter only if cues say so this often.
FEWEST_NEUTER_CUES = 2
USES_PER_NEUTER_CUE = 10
_TITLE_CASE_PHRASE = r"^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+$"
_TITLE_CASE_WORD = r"(?:^|[ -])\p{Lu}\p{Ll}+(?:$|[ -])|\p{Lu}{6}"

_WANTED = pl.when("only_plural").then("plural").otherwise("singular")
_HEADWORD = pl.coalesce(_WANTED, "singular", "plural", "text")
# 2 for a dictionary form in the wanted number, 1 for one in the other number, and 0 for none.
_FIT = _WANTED.is_not_null().cast(pl.Int32) + pl.coalesce("singular", "plural").is_not_null()


def choose_headwords(forms: pl.DataFrame, language: Language) -> pl.Series:
    """A headword for each concept, in order.

    `forms` has a `concept`, which is a number, a `spelling`, whether that is an `acronym`, and the
    `traits` and `grammar` of each use of it.
    """
    # An acronym that takes a plural ending names no single thing, whatever its capitals: "URLs".
    is_acronym = forms["acronym"]
    plurals = forms["concept"].filter(is_acronym).to_numpy()
    if len(plurals):
        plurals = plurals[places_of(contains(forms["spelling"].filter(is_acronym), r"\p{Lu}s$"))]
        forms = forms.filter(~is_acronym)
    forms = _with_tallies(forms, language)
    forms = with_values(
        forms,
        countable=np.isin(forms["concept"].to_numpy(), plurals),
        common_noun=_is_common_noun(forms),
    )
    forms = forms.hstack(dictionary_forms(forms, language))
    forms = with_values(forms, only_plural=is_fixed_plural(forms, language))
    choices = forms.select("concept", "votes", "in_heading", headword=_HEADWORD, fit=_FIT)
    concept, hashes = choices["concept"].to_numpy(), hashes_of(choices["headword"])
    concepts, first, place = np.unique(concept, return_index=True, return_inverse=True)
    headwords = choices["headword"][first]
    # Most concepts have one headword in all their spellings, and need no vote.
    disputed = np.bincount(place, hashes != hashes[first][place]) > 0
    if disputed.any():
        voted = _vote(choices.filter(pl.Series(disputed[place])))
        headwords.scatter(np.searchsorted(concepts, voted["concept"].to_numpy()), voted["headword"])
    return headwords


def _with_tallies(forms: pl.DataFrame, language: Language) -> pl.DataFrame:
    """A row for each spelling of each concept, with the columns of `PHRASES` among others."""
    # Each batch of passages gives its own row for a spelling. These are added up, so that the
    # result does not depend on how the passages were batched.
    concept = forms["concept"].to_numpy()
    first, place = distinct_pairs(concept, forms["spelling"])
    spelling = np.repeat(place, forms["grammar"].list.len().to_numpy())
    uses = np.bincount(spelling)
    grammar, traits = (forms[name].explode().to_numpy() for name in ("grammar", "traits"))

    def count(bits: Numbers, flag: IntFlag) -> Numbers:
        return np.bincount(spelling.compress(bits & flag.value > 0), minlength=len(first))

    # The capitals of a keyword make it look like a heading, but it is in running text.
    running = np.where(grammar & Grammar.KEYWORD.value, Trait.CASED.value, traits)
    genders = "mfn" if language.gender_cues else ""
    spellings, adjective = forms["spelling"][first], 2 * count(grammar, Grammar.ADJECTIVE) > uses
    opens = np.flatnonzero(2 * count(grammar, Grammar.SENTENCE_CAPITAL) > uses)
    tallies = with_values(
        spellings.to_frame(),
        concept=concept[first],
        text=_without_sentence_capital(spellings, opens, adjective, language),
        uses=uses,
        adjective=adjective,
        votes=uses + (RUNNING_TEXT_VOTES - 1) * count(running, Trait.CASED),
        # The other ways to introduce a term have a verb or a punctuation mark just after it.
        quoted=count(np.where(traits & Trait.CLOSES.value, 0, traits), Trait.INTRODUCED),
        named=count(traits, Trait.NAMED),
        in_heading=count(traits, Trait.IN_HEADING),
        **{letter: count(grammar, Grammar[letter.upper()]) for letter in genders},
    )
    if not genders:
        return tallies
    totals = (pl.col(letter).sum().over("concept") for letter in genders)
    return tallies.with_columns(*totals, **_neuter_signs())


def _neuter_signs() -> dict[str, pl.Expr]:
    cues = pl.col("n")
    often = (cues >= FEWEST_NEUTER_CUES) & (USES_PER_NEUTER_CUE * cues >= pl.col("uses"))
    return {"maybe_neuter": often, "neuter": often & (cues > pl.col("m"))}


def _is_common_noun(tallies: pl.DataFrame) -> Flags:
    """A heading explains a term's capitals, unless running text has them too.

    Other lines in Title Case are as likely to be an author or an address.
    """
    concept = tallies["concept"].to_numpy()
    uses, named, in_heading = (
        np.bincount(concept, tallies[name].to_numpy())[concept]
        for name in ("uses", "named", "in_heading")
    )
    return (in_heading > 0) & (2 * named < uses)


def _without_sentence_capital(
    spellings: pl.Series, opens: Numbers, adjective: Flags, language: Language
) -> pl.Series:
    """A rare noun keeps its capital, since it may be a name. So does a phrase in Title Case."""
    if not len(opens):
        return spellings
    texts, text = spellings[opens], pl.col("text")
    alphabet = alphabet_of(texts)
    first_word, is_title, lowered = texts.to_frame("text").select(
        first_word=text.str.extract(narrowed(r"^\p{L}*", alphabet), 0).str.to_lowercase(),
        is_title=text.str.contains(narrowed(r" \p{Lu}\p{Ll}", alphabet)),
        lowered=text.str.head(1).str.to_lowercase() + text.str.slice(1),
    )
    common = (zipf(first_word, language.code, ORDINARY).to_numpy() >= ORDINARY) | adjective[opens]
    if not language.capital_nouns:
        common &= ~is_title.to_numpy()
    return spellings.clone().scatter(opens, lowered.zip_with(pl.Series(common), texts))


def _vote(choices: pl.DataFrame) -> pl.DataFrame:
    """The best fitting form with the most votes. Case is decided last, so as not to split them."""
    headword, votes = pl.col("headword"), pl.col("votes")
    alphabet = alphabet_of(choices["headword"])
    is_title_phrase = headword.str.contains(narrowed(_TITLE_CASE_PHRASE, alphabet))
    case_votes = (
        pl.when((pl.col("in_heading") > 0) & is_title_phrase)
        .then(votes / HEADING_DIVISOR)
        .when(headword.str.contains(narrowed(_TITLE_CASE_WORD, alphabet)))
        .then(votes)
        .otherwise(LOWER_CASE_FACTOR * votes)
    )
    return computed(
        choices.lazy()
        .group_by("concept", "fit", "headword")
        .agg(pl.sum("votes", "in_heading"))
        .with_columns(
            in_any_case=votes.sum().over("concept", "fit", headword.str.to_lowercase()),
            votes=case_votes,
        )
        .sort("concept", "fit", "in_any_case", "votes", "headword", descending=True)
        .filter(pl.col("concept").is_first_distinct())
    )
