"""Choosing a tagger, and tagging a batch of passages with it."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

import numpy as np
import polars as pl

from termloom.config.languages import ALL_NAMES, NAMES
from termloom.errors import UsageError
from termloom.text.perceptron import Perceptron
from termloom.text.spacy_tagger import fill_tags
from termloom.text.tags import TAG
from termloom.text.tokens import Numbers, Tokens

MODELS = Path(__file__).with_name("models")
_loading = Lock()


@dataclass(frozen=True)
class Tagger:
    """A choice of tagger, small enough to send to Spark's executors. Each loads the model once."""

    name: str  # a language code, "spacy:MODEL", or the path of the user's model
    model: bytes | None = field(default=None, repr=False)  # executors lack the user's file

    def tag(self, tokens: Tokens, texts: pl.Series, given: pl.Series) -> Numbers:
        """Each token's place in UPOS. A text that came with tags (`given`) keeps them."""
        if self.name.startswith("spacy:"):
            given = fill_tags(texts, given, self.name.removeprefix("spacy:"))
        if not given.has_nulls():
            return align(tokens, given)
        if tokens.tags is not None and self.model is None:
            tags = tokens.tags
        else:
            tags = self.perceptron().tag(with_plain_quotes(tokens))
        if given.null_count() == len(given):
            return tags
        filled = given.fill_null(texts.str.replace_all(r"(?s).", " "))
        return np.where(given.is_null().to_numpy()[tokens.row], tags, align(tokens, filled))

    def perceptron(self) -> Perceptron:
        with _loading:
            return _perceptron(self)


def with_plain_quotes(tokens: Tokens) -> Tokens:
    """Models know only straight quotes, so that "l’" is tagged as "l'" is."""
    if not tokens.alphabet:  # all ASCII
        return tokens
    return replace(tokens, words=tokens.words.str.replace_many([*"’‘“”„"], [*'\'\'"""']))


def choose_tagger(choice: str | None, language: str) -> Tagger:
    if choice is None or choice.startswith("spacy:"):
        return Tagger(choice or language)
    path = Path(choice).expanduser()
    if not path.is_file():
        raise UsageError(f"there is no tagger {choice}; give a model file or spacy:MODEL")
    return Tagger(choice, path.read_bytes())


@lru_cache(maxsize=4)
def _perceptron(tagger: Tagger) -> Perceptron:
    if tagger.model is None and tagger.name not in NAMES:
        raise UsageError(
            f"no tagger is shipped for language {tagger.name!r}; "
            f"choose from {', '.join(ALL_NAMES)}, "
            "or add --tagger spacy:MODEL"
        )
    model = (
        (MODELS / f"{tagger.name}.parquet").read_bytes() if tagger.model is None else tagger.model
    )
    return Perceptron.load(model, tagger.name)


def align(tokens: Tokens, letters: pl.Series) -> Numbers:
    """Our tokens' tags, from a text that another tool tokenised and tagged (see `tag_letters`)."""
    lengths = letters.str.len_bytes().to_numpy().astype(np.int64)
    offset = (np.cumsum(lengths) - lengths)[tokens.row]
    codes = np.frombuffer("".join(letters).encode(), np.int8) - ord("a")
    first, last = codes[offset + tokens.start], codes[offset + tokens.end - 1]
    # In "oil-cooled" the last piece decides; in "IL-6", "built-in" and "don't" the first.
    content = np.isin(last, [TAG[name] for name in ("NOUN", "PROPN", "ADJ", "VERB")])
    tags = np.where(content, last, first)
    compound_verb = (tags == TAG["VERB"]) & (first != last) & tokens.matching(r"\w-\w")
    tags[compound_verb] = TAG["ADJ"]
    return np.where(tags < 0, TAG["X"], tags).astype(np.int8)
