"""Dutch: an adjective has -e, except before a singular noun that takes "het"."""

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

# Where the lexicon takes an adjective for a noun ("zwarte"), these stems need no respelling.
_PLAIN_STEM = "(?:[hlnrs]t|[lnr][dk]|r[mp]|ch|ng|ig|ijk)e$"


def forms(phrases: pl.DataFrame, language: Language, lexicon: Lexicon) -> pl.DataFrame:
    phrases = with_last_word_as_head(with_complement(phrases, language), lexicon)
    word, stem, gender = pl.col("word"), pl.col("stem"), pl.col("gender")
    agreeing = (
        pl.when(~pl.col("adjective") | ~word.str.ends_with("e") | (gender == "m"))
        .then(word)
        .when((gender == "n") & (stem != word))
        .then(stem)
        .when((gender == "n") & word.str.contains(_PLAIN_STEM))
        .then(word.str.head(-1))
    )
    phrases = with_each_modifier(with_gender(phrases, lexicon), lexicon, agreeing=agreeing)

    is_adjective = pl.col("adjective") & (TEXT == HEAD)
    is_plural = (BASE != HEAD) & ~is_adjective & ~HEAD.str.ends_with("e")
    is_name = HEAD.str.contains(r"^\p{Lu}\p{Ll}+$")
    singular = (
        pl.when(is_name & (BASE != HEAD))
        .then(pl.when(~is_plural).then(TEXT))
        .when(is_plural | is_adjective)
        .then(pl.col("agreeing") + BASE + pl.col("rest"))
        .otherwise(pl.coalesce(pl.col("agreeing") + HEAD + pl.col("rest"), TEXT))
    )
    return phrases.with_columns(
        singular=singular,
        plural=pl.when(is_plural).then(TEXT),
        is_plural=is_plural,
        usually_plural=is_usual_plural(phrases["head"], lexicon),
    )
