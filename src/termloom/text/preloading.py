"""Loading a language's models on another core while the documents are being read."""

from contextlib import suppress
from functools import cache
from threading import Thread

from termloom.config.languages import NAMES
from termloom.text.common_words import common_words
from termloom.text.lexicon import shipped_lexicon
from termloom.text.taggers import Tagger
from termloom.text.vectors import load_vectors


@cache
def preload(language: str) -> None:
    """Returns at once. Whatever needs a model that is still being loaded waits for it."""
    if language in NAMES:
        Thread(target=_load, args=[language], name="termloom-preload").start()


def _load(language: str) -> None:
    # The work that needs a model meets the same error, and reports it.
    with suppress(Exception):
        common_words(language)
        Tagger(language).perceptron()
        shipped_lexicon(language)
        load_vectors(language)
