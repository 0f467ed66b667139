"""Tagging with a spaCy pipeline, for languages that have no shipped model."""

from threading import Lock
from typing import Any

import polars as pl

from termloom.errors import TermloomError
from termloom.text.caching import thread_safe_cache
from termloom.text.tags import tag_letters

# A pipeline is not safe to share between threads.
_running = Lock()


@thread_safe_cache
def _pipeline(model: str) -> Any:
    try:
        import spacy

        return spacy.load(model, exclude=["parser", "ner", "lemmatizer"])
    except ImportError:
        raise TermloomError("spaCy is not installed; install Termloom's `spacy` extra") from None
    except OSError:
        raise TermloomError(
            f"spaCy has no model {model!r}; run `python -m spacy download {model}`"
        ) from None


def spacy_tags(texts: pl.Series, model: str) -> pl.Series:
    """The `tags` of each text."""
    with _running:
        documents = _pipeline(model).pipe(texts, batch_size=32)
        tags = [
            "".join(tag_letters(word.text, word.pos_) + word.whitespace_ for word in document)
            for document in documents
        ]
    return pl.Series(tags, dtype=pl.String)


def fill_tags(texts: pl.Series, given: pl.Series, model: str) -> pl.Series:
    """`given`, with spaCy's tags for the texts that have none."""
    untagged = given.is_null().arg_true()
    return given.clone().scatter(untagged, spacy_tags(texts.gather(untagged), model))
