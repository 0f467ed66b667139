"""French and Spanish: the head and its adjectives lose their plural, and keep their gender."""

import polars as pl

from termloom.text.dictionary_forms.parts import (
    BASE,
    TEXT,
    base_forms,
    is_usual_plural,
    with_complement,
)
from termloom.text.languages import Language
from termloom.text.lexicon import Lexicon, folded

# The plurals whose singular is the base form. The others only lose their last letter, because
# the base form of an adjective is masculine.
_IRREGULAR = {"fr": "aux$", "es": "es$"}
_PLURAL_FIRST_PART = r"[^u][sx]-"  # "chefs-lieux", but not "sous-traitants"


def forms(phrases: pl.DataFrame, language: Language, lexicon: Lexicon) -> pl.DataFrame:
    words = _words(with_complement(phrases, language), language, lexicon)
    word, plural, in_core = pl.col("word"), pl.col("plural"), pl.col("in_core")
    shortened = (
        pl.when(word.str.contains(_IRREGULAR[language.code]))
        .then(BASE)
        .otherwise(word.str.head(-1))
    )
    # After the complement's noun, a plural agrees with the head if that noun is singular:
    # "autorités de contrôle concernées". If that is plural too, it may agree with either.
    follows = plural & ~in_core & ~pl.col("link").shift(fill_value=True)
    doubtful = follows & plural.shift(fill_value=False)
    doubtful |= plural & in_core & word.str.contains(_PLURAL_FIRST_PART)
    is_head = pl.col("place") == (pl.col("adjective") & (pl.col("core_words") > 1)).cast(pl.Int64)
    found = (
        words.with_columns(
            singular=pl.when(plural & (in_core | follows)).then(shortened).otherwise(word),
            doubtful=doubtful,
            plural_head=plural & is_head,
            usual_head=is_usual_plural(words["word"], lexicon) & is_head,
            plural_core=plural & in_core,
        )
        .group_by("phrase", maintain_order=True)
        .agg(
            "singular",
            BASE.first(),
            pl.col("doubtful", "plural_head", "usual_head", "plural_core").any(),
        )
    )
    is_adjective = pl.col("adjective") & ~TEXT.str.contains(" ", literal=True)
    is_plural = pl.col("plural_core") & ~is_adjective
    is_name = TEXT.str.contains(r"^\p{Lu}\p{Ll}")  # "Nations unies"
    singular = (
        pl.when(is_adjective & ~is_name)
        .then(BASE)
        .when(~is_plural)
        .then(TEXT)
        # A head that does not show its number may have no singular: "frais généraux".
        .when(pl.col("plural_head") & ~pl.col("doubtful") & ~is_name)
        .then(pl.col("singular").list.join(" "))
    )
    return phrases.hstack(found).with_columns(
        singular=singular,
        plural=pl.when(is_plural).then(TEXT),
        is_plural=is_plural,
        usually_plural="usual_head",
    )


def _words(phrases: pl.DataFrame, language: Language, lexicon: Lexicon) -> pl.DataFrame:
    """A row for each word. An elided word stays with the next one: "d'eau"."""
    words = (
        phrases.with_row_index("phrase")
        .select(
            "phrase",
            "adjective",
            word=TEXT.str.split(" "),
            core_words=pl.col("core").str.count_matches(" ", literal=True) + 1,
        )
        .with_columns(place=pl.int_ranges(pl.col("word").list.len()))
        .explode("word", "place")
    )
    word, link = pl.col("word"), folded(words["word"]).is_in(list(language.linking_words))
    words = words.with_columns(base=base_forms(words["word"], lexicon), link=link)
    return words.with_columns(
        plural=word.str.contains("[sx]$") & (word != BASE) & ~pl.col("link"),
        in_core=pl.col("place") < pl.col("core_words"),
    )
