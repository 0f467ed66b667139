"""What a keyword metric is given, and what it gives back."""

from dataclasses import dataclass

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.keywords.options import KeywordOptions
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.word_lists import WordLists
from termloom.text.languages import Language, find_language
from termloom.text.phrases import WORD, folded
from termloom.text.tokeniser import tokenise
from termloom.text.tokens import Flags, Tokens

# Every candidate of every document. `frequency` counts in that document.
SCORED = pl.Schema(
    {
        "doc": pl.Int64,
        "keyword": pl.String,
        "words": pl.Int64,
        "frequency": pl.Int64,
        "score": pl.Float64,
    }
)


@dataclass(frozen=True)
class Job:
    engine: Engine
    options: KeywordOptions
    lists: WordLists
    documents: nw.LazyFrame
    evidence: Evidence | None  # given to a metric that `needs_candidates`
    extends_stop_words: bool = False  # add the user's stop words to the language's

    @property
    def language(self) -> Language:
        return find_language(self.options.language_code)

    def stop_words(self) -> frozenset[str]:
        """The user's list, or else the language's."""
        if self.lists.stopwords is None:
            return self.language.stop_words
        own = frozenset(folded(pl.Series(self.lists.stopwords, dtype=pl.String)))
        return own | self.language.stop_words if self.extends_stop_words else own


def content_words(
    texts: pl.Series, language: Language, stop_words: frozenset[str]
) -> tuple[Tokens, Flags]:
    """The tokens, and which of them are neither punctuation nor stop words."""
    # An underscore at the edge of a word marks emphasis or replaces a lost punctuation mark, so it
    # is treated as punctuation.
    tokens = tokenise(texts.str.replace_all(r"_+(?-u:\b)|(?-u:\b)_+", ";"), language)
    return tokens, tokens.matching(WORD) & ~tokens.among(stop_words)
