"""Plain words and runs of them, for the methods that need no tags."""

import polars as pl

from termloom.text.languages import Language

# "'s" is a token but no word, and neither is a line of underscores.
WORD = r"^_*[\p{L}\p{N}]"


def written(phrases: pl.Series, language: Language) -> pl.Series:
    """Remove the spaces between a phrase's words if the language is written without them."""
    return phrases if language.spaced else phrases.str.replace_all(r" ?([^ -ɏ]) ?", "$1")


def folded(words: pl.Series) -> pl.Series:
    """Bring words that did not come from the tokeniser to the form of `Tokens.folded`."""
    return words.str.normalize("NFC").str.to_lowercase().str.replace_all("’", "'", literal=True)
