"""German: the nominative with no article, in which adjectives have their strong endings."""

import polars as pl

from termloom.text.dictionary_forms.parts import (
    BASE,
    HEAD,
    TEXT,
    is_usual_plural,
    with_complement,
    with_each_modifier,
    with_gender,
    with_last_word_as_head,
)
from termloom.text.languages import Language
from termloom.text.lexicon import Lexicon

_ENDING = "e[mnrs]?$"
_STRONG = {"m": "er", "f": "e", "n": "es"}


def forms(phrases: pl.DataFrame, language: Language, lexicon: Lexicon) -> pl.DataFrame:
    phrases = with_last_word_as_head(with_complement(phrases, language), lexicon)
    phrases = _with_infinitives(with_gender(phrases, lexicon))
    listed, gender, rest = pl.col("listed"), pl.col("gender"), pl.col("rest")
    inflected = BASE != HEAD

    # A noun such as "Beauftragter" takes an adjective's ending. Most are people, so where the text
    # leaves the gender open ("des Beauftragten"), it is cited in the masculine. That also keeps the
    # -er of a word that only looks like such a noun: "Verflüssiger".
    like_adjective = (listed == "a") & (inflected | HEAD.str.ends_with("e"))
    may_be_masculine = like_adjective & ~HEAD.str.contains("es?$")
    gender = gender.fill_null(pl.when(may_be_masculine).then(pl.lit("m")))
    strong = gender.replace_strict(_STRONG, default=None, return_dtype=pl.String)
    phrases = phrases.with_columns(ending=strong)
    phrases = with_each_modifier(
        phrases, lexicon, in_singular=_declined(pl.col("ending")), in_plural=_declined(pl.lit("e"))
    )
    stem = HEAD.str.replace(_ENDING, "")
    nominative = pl.when(like_adjective).then(stem + strong.fill_null("e")).otherwise(BASE)

    no_singular = listed == "p"
    # -s may be a genitive, and on any but a feminine noun -n may be a dative.
    is_plural = no_singular | inflected & ~like_adjective & ~HEAD.str.ends_with("s")
    usual = no_singular | is_usual_plural(phrases["head"], lexicon)
    is_nominative = usual | (listed == "f") | ~HEAD.str.ends_with("n")

    bare_adjective = pl.col("adjective") & (TEXT == HEAD) & HEAD.str.contains(r"^\p{Ll}")
    # The form is unsure in two cases: of two nouns in a row either may be the head, and the ending
    # of an unknown noun may be part of a name.
    unsure = ~pl.col("adjective") & (pl.col("modifiers") != "") | (listed == "") & inflected
    looks_nominative = ~inflected & ~pl.col("modifiers").str.contains("e[mn] $")
    as_written = pl.when(looks_nominative & ~no_singular).then(TEXT)
    # A noun has a capital, so "speichern" is a verb that was tagged wrongly.
    verb = ~pl.col("adjective") & TEXT.str.contains(r"^\p{Ll}+n$")
    singular = (
        pl.when(bare_adjective)
        .then(BASE)
        .when(verb)
        .then(None)
        .when(unsure | no_singular)
        .then(as_written)
        .otherwise(pl.coalesce(pl.col("in_singular") + nominative + rest, as_written))
    )
    is_plural &= ~bare_adjective & ~verb
    return phrases.with_columns(
        singular=singular,
        plural=pl.when(is_plural & is_nominative).then(pl.col("in_plural") + HEAD + rest),
        is_plural=is_plural,
        usually_plural=usual,
    )


def _with_infinitives(phrases: pl.DataFrame) -> pl.DataFrame:
    """Make "das Speichern" a neuter noun of its own, though it is spelt like a form of "Speicher".

    Of the other nouns only masculine ones have -n in the singular: "beim Kunden".
    """
    listed = pl.col("listed")
    neuter = pl.col("neuter") | pl.col("maybe_neuter") & listed.str.contains("^[fn]+$")
    infinitive = neuter & (BASE != HEAD) & HEAD.str.contains("e[lr]?n$") & (listed != "a")
    changes = {"base": HEAD, "listed": pl.lit("n"), "gender": pl.lit("n")}
    return phrases.with_columns(
        pl.when(infinitive).then(value).otherwise(name).alias(name)
        for name, value in changes.items()
    )


def _declined(ending: pl.Expr) -> pl.Expr:
    """A modifier with this ending. Adverbs and place names have none: "Berliner Mauer"."""
    word = pl.col("word")
    is_last = pl.col("modifiers").str.ends_with(word + " ") & word.str.contains(r"^\p{Ll}")
    has_ending = (pl.col("stem") != word) | word.str.ends_with("e") | is_last
    declines = pl.col("adjective") & word.str.contains(_ENDING) & has_ending
    return pl.when(declines).then(word.str.replace(_ENDING, "") + ending).otherwise(word)
