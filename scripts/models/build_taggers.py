"""Rebuild the shipped taggers. docs/models.md says what the folders must hold."""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import augment
import polars as pl
import prose
from sure_tags import sure_tags
from teacher import TEACHERS, sample, taught

from termloom.config.languages import NAMES
from termloom.config.options import Options
from termloom.pipeline.training_data import tagged_passages
from termloom.text.languages import Language, find_language
from termloom.text.perceptron import Perceptron
from termloom.text.taggers import MODELS
from termloom.text.tags import UPOS
from termloom.text.training import Sentence, accuracy, tagged_sentences, tagger_input, train

# The treebank files to train on, and those held out.
TREEBANKS = {
    "en": (["en_ewt-ud-dev"], ["en_ewt-ud-test"]),
    "fr": (
        ["fr_gsd-ud-dev", "fr_sequoia-ud-train", "fr_sequoia-ud-dev"],
        ["fr_gsd-ud-test", "fr_sequoia-ud-test"],
    ),
    "nl": (
        ["nl_alpino-ud-dev", "nl_lassysmall-ud-dev"],
        ["nl_alpino-ud-test", "nl_lassysmall-ud-test"],
    ),
    "de": (["de_gsd-ud-dev"], ["de_gsd-ud-test"]),
    "es": (["es_gsd-ud-dev"], ["es_gsd-ud-test"]),
}
_FUNCTION_TAGS = {"ADP", "ADV", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}


def build(code: str, data: Path, corpora: Path, cache: Path) -> None:
    language = find_language(code)
    training, held_out = TREEBANKS[code]
    gold = [s for name in training for s in tagged_sentences(_treebank(data, name), language)]
    sure = sure_tags(corpora, code)
    first = train(gold, fixed=_uncontradicted(sure, gold))

    if code in TEACHERS:
        passages = taught(code, data, corpora, cache)
        own = _self_tagged(passages["text"], first, language)
        silver = _in_treebank_style(tagged_sentences(passages, language), own, language)
    else:
        texts = pl.Series(sample(prose.europarl(corpora, code), 150_000))
        silver = _self_tagged(texts, first, language)
    sentences = 3 * gold + silver
    made_up = list(augment.headings(sentences, language, 0.3 if code == "en" else 0.15))
    if code == "en":
        made_up += augment.compounds(sentences, corpora, language)
        made_up += augment.pasts(sentences, corpora, language)
    elif sure:
        made_up += augment.swapped(gold, sure, copies=3)

    fixed = _uncontradicted(sure, sentences)
    model = train(sentences + made_up, prune=1.0, fixed=fixed)
    model.save(MODELS / f"{code}.parquet")
    sizes = (sum(map(len, part)) for part in (gold, silver, made_up))
    print(code, "treebank, model-labelled and made-up tokens:", *sizes, "rows:", len(model.table))
    for name in held_out:
        share, tokens = accuracy(model, _treebank(data, name), language)
        print(f"{name}: {share:.2%} of {tokens:,} tokens", flush=True)


def _treebank(data: Path, name: str) -> pl.DataFrame:
    return tagged_passages([str(next(data.glob(f"ud/*/{name}.conllu*")))], Options())


def _self_tagged(texts: pl.Series, model: Perceptron, language: Language) -> list[Sentence]:
    tokens = tagger_input(texts, language)
    tags = iter(model.tag(tokens).tolist())
    return [[(word, UPOS[next(tags)]) for word in words] for words in tokens.sentences()]


def _in_treebank_style(
    teachers: list[Sentence], own: list[Sentence], language: Language
) -> list[Sentence]:
    """The teacher's tags, but the treebank's conventions where the two are known to differ."""
    adjectives = {word for sentence in teachers for word, tag in sentence if tag == "ADJ"}

    def choose(word: str, tag: str, own_tag: str) -> str:
        if word.lower() in language.stop_words and tag in _FUNCTION_TAGS:
            return own_tag if own_tag in _FUNCTION_TAGS or tag == "AUX" else tag
        # The German teacher calls an adjective with no ending an adverb.
        if language.code == "de" and tag == "ADV" and adjectives & {f"{word}e", f"{word}en"}:
            return "ADJ"
        return tag

    return [
        [(word, choose(word, tag, mine)) for (word, tag), (_, mine) in zip(*pair, strict=True)]
        for pair in zip(teachers, own, strict=True)
    ]


def _uncontradicted(sure: dict[str, str], sentences: list[Sentence]) -> dict[str, str]:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, tag in sentence:
            seen[word][tag] += 1
    return {word: tag for word, tag in sure.items() if seen[word][tag] >= 0.8 * seen[word].total()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with ud/ and cc_by_abstracts/")
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("--language", action="append", choices=NAMES)
    parser.add_argument("--cache", type=Path, default=Path("build/models"))
    given = parser.parse_args()
    for code in given.language or NAMES:
        build(code, given.data, given.nltk_data / "corpora", given.cache)
