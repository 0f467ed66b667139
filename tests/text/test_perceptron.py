import random
from collections import defaultdict
from pydoc_data.topics import topics

import polars as pl
import pytest
from nltk.tag.perceptron import PerceptronTagger

from termloom.config.languages import NAMES
from termloom.errors import TermloomError
from termloom.text.languages import find_language
from termloom.text.perceptron import Perceptron
from termloom.text.taggers import MODELS
from termloom.text.tags import UPOS
from termloom.text.tokeniser import tokenise

ODD = "In 1999, 12 co-ops (-5 x² ²³ ٣ İstanbul ΟΔΟΣ) paid É. Zola's e-mail 3D - fee."


@pytest.fixture(scope="module")
def tokens():
    texts = [ODD, *(topics[name] for name in sorted(topics)[:50])]
    return tokenise(pl.Series(texts), find_language("en"))


def shipped(code):
    return Perceptron.load((MODELS / f"{code}.parquet").read_bytes(), code)


def as_nltk(model):
    tagger = PerceptronTagger(load=False)
    history = (*UPOS, "-START-", "-START2-")
    weights = defaultdict(dict)
    for feature, value, tag, *numbers in model.table.iter_rows():
        if feature == "fixed":
            tagger.tagdict[value] = UPOS[tag]
        else:
            parts = (feature, "" if tag is None else history[tag], value)
            weights[" ".join(filter(None, parts))] = {
                name: number / 1000 for name, number in zip(UPOS, numbers, strict=True) if number
            }
    tagger.model.weights, tagger.model.classes = dict(weights), set(UPOS)
    return tagger


def agreement(model, tagger, tokens):
    expected = [tag for words in tokens.sentences() for _, tag in tagger.tag(words)]
    assert len(expected) > 30_000
    pairs = zip(model.tag(tokens), expected, strict=True)
    return sum(UPOS[ours] == theirs for ours, theirs in pairs) / len(expected)


def test_the_shipped_model_gives_the_tags_of_nltk(tokens):
    model = shipped("en")
    assert agreement(model, as_nltk(model), tokens) >= 0.9999


def test_a_model_fresh_from_nltk_gives_its_tags(tokens, tmp_path):
    tags = iter(shipped("en").tag(tokens))
    sentences = [[(word, UPOS[next(tags)]) for word in words] for words in tokens.sentences()]
    random.seed(0)
    tagger = PerceptronTagger(load=False)
    tagger.train(sentences[:400], nr_iter=3)
    model = Perceptron.from_nltk(tagger.model.weights, tagger.tagdict, tagger.classes)
    model.save(tmp_path / "model")
    loaded = Perceptron.load((tmp_path / "model").read_bytes(), "model")
    assert agreement(loaded, tagger, tokens) >= 0.9999


def test_another_file_is_refused():
    with pytest.raises(TermloomError, match=r"notes\.txt is not a tagger model"):
        Perceptron.load(b"some notes", "notes.txt")


@pytest.mark.parametrize("code", NAMES)
def test_shipped_models_are_small(code):
    assert (MODELS / f"{code}.parquet").stat().st_size < 5_000_000
