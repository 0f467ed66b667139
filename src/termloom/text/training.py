"""Training a tagger with NLTK, on text that is tokenised just as it will be in use."""

import random
from collections.abc import Mapping, Sequence

import polars as pl

from termloom.errors import TermloomError
from termloom.text.capitals import normalise_case
from termloom.text.languages import Language
from termloom.text.perceptron import Perceptron
from termloom.text.taggers import align, with_plain_quotes
from termloom.text.tags import UPOS
from termloom.text.tokeniser import tokenise
from termloom.text.tokens import Tokens

Sentence = list[tuple[str, str]]


def tagged_sentences(passages: pl.DataFrame, language: Language) -> list[Sentence]:
    """The sentences of passages that have `text` and `tags`, as pairs of word and tag."""
    tokens = tagger_input(passages["text"], language)
    tags = iter(align(tokens, passages["tags"]).tolist())
    return [[(word, UPOS[next(tags)]) for word in words] for words in tokens.sentences()]


def train(
    sentences: Sequence[Sentence],
    iterations: int = 5,
    prune: float = 0,
    fixed: Mapping[str, str] | None = None,
) -> Perceptron:
    """The same sentences give the same model.

    Features with no weight above `prune` are dropped. `fixed` adds words to the tag dictionary,
    after training, so that their endings are still learnt.
    """
    try:
        from nltk.tag.perceptron import PerceptronTagger
    except ImportError:
        raise TermloomError("NLTK is not installed; install Termloom's `train` extra") from None
    if not sentences:
        raise TermloomError("there is no sentence to train on; give files with text in them")

    tagger = PerceptronTagger(load=False)
    # NLTK shuffles with the global generator.
    state = random.getstate()
    random.seed(0)
    try:
        tagger.train(random.sample(sentences, len(sentences)), nr_iter=iterations)
    finally:
        random.setstate(state)
    weights = {
        feature: by_tag
        for feature, by_tag in tagger.model.weights.items()
        if max(map(abs, by_tag.values()), default=0) > prune
    }
    return Perceptron.from_nltk(weights, {**(fixed or {}), **tagger.tagdict}, tagger.classes)


def accuracy(model: Perceptron, passages: pl.DataFrame, language: Language) -> tuple[float, int]:
    """The share of tokens that get the passages' own tag, and the number of tokens."""
    tokens = tagger_input(passages["text"], language)
    return float((model.tag(tokens) == align(tokens, passages["tags"])).mean()), len(tokens)


def tagger_input(texts: pl.Series, language: Language) -> Tokens:
    return with_plain_quotes(normalise_case(tokenise(texts, language), language).tokens)
