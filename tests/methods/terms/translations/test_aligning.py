"""The parts of the alignment, each against a result that is known."""

from itertools import product

import numpy as np
import polars as pl
import pytest

from termloom.methods.terms.translations.compounds import split_compounds
from termloom.methods.terms.translations.jumps import INITIAL_JUMPS, LONGEST_JUMP, posteriors
from termloom.methods.terms.translations.look_alikes import likeness, signatures
from termloom.methods.terms.translations.sentence_path import Sentences, pair_sentences
from termloom.sources.bilingual.pairing import pair_files
from termloom.text.languages import find_language


@pytest.mark.parametrize("seed", range(3))
def test_posteriors_are_those_of_every_path_summed(seed):
    steps, words, unexplained = 4, 3, 0.2
    fit = np.random.default_rng(seed).random((steps, words))
    expected, total = np.zeros_like(fit), 0
    for start, path in product(range(words), product([None, *range(words)], repeat=steps)):
        weight, place = 1 / (1 + start) ** 2, start
        for step, word in enumerate(path):
            moves = INITIAL_JUMPS[LONGEST_JUMP - place :][:words]
            if word is None:
                weight *= unexplained
            else:
                weight *= fit[step, word] * (moves[word] / moves.sum() if step else word == place)
                place = word
        total += weight
        for step, word in enumerate(path):
            if word is not None:
                expected[step, word] += weight

    padded = np.pad(fit, ((0, 2), (0, 1))).astype(np.float32)[:, None, :]
    found, _ = posteriors(padded, unexplained, np.arange(words + 1)[None] < words, INITIAL_JUMPS)
    np.testing.assert_allclose(found[:steps, 0, :words], expected / total, rtol=1e-4)


@pytest.mark.parametrize(
    ("word", "alike", "unlike"),
    [("leucocytosis", "leukozytose", "lebensdauer"), ("文字列", "文字", "压缩机")],
)
def test_borrowed_words_look_alike(word, alike, unlike):
    found = signatures(pl.Series([word, alike, unlike]))[None]
    same, near, far = likeness(found[:, :1], found).ravel()
    assert same == pytest.approx(1) and near > 0.6 and far < 0.3


@pytest.mark.parametrize(
    ("code", "word", "parts"),
    [
        ("de", "wärmepumpe", ["wärme", "pumpe"]),
        ("de", "temperaturfühler", ["temperatur", "fühler"]),
        ("nl", "warmtepomp", ["warmte", "pomp"]),
        ("fr", "portefeuille", ["portefeuille"]),
    ],
)
def test_compounds_are_split(code, word, parts):
    assert split_compounds(pl.Series([word]), find_language(code)).to_list() == [parts]


@pytest.mark.parametrize(("seed", "count"), [(0, 1), (1, 30), (2, 64), (3, 700)])
def test_sentences_are_paired_though_some_are_missing(seed, count):
    pick = np.random.default_rng(seed)
    lengths, words = pick.integers(30, 300, count), pick.integers(0, 3 * count, (count, 6))

    def side(ratio, first_word):
        kept = np.flatnonzero((pick.random(count) > 0.05) | (count == 1))
        # One word in six looks the same in both languages.
        own = np.where(words[kept] % 6, words[kept] + first_word, words[kept]).ravel()
        sizes = lengths[kept] * ratio * pick.normal(1, 0.08, len(kept))
        return kept, Sentences(sizes, np.repeat(np.arange(len(kept)), 6), own)

    (originals, source), (translations, target) = side(1, 10**5), side(0.4, 10**6)
    units, _ = pair_sentences(source, target)
    right = sum(bool({*originals[a:b]} & {*translations[c:d]}) for a, b, c, d in units)
    assert right >= 0.9 * max(len(units), len({*originals} & {*translations}))


def test_a_long_missing_chapter_is_skipped():
    lengths = np.random.default_rng(0).integers(30, 300, 600).astype(float)
    numbers = np.arange(600)
    kept = np.r_[0:100, 400:600]
    whole, short = (
        Sentences(lengths, numbers, numbers),
        Sentences(lengths[kept], numbers[:300], kept),
    )
    assert pair_sentences(whole, short)[0][:, 0].tolist() == kept.tolist()
    assert pair_sentences(short, whole)[0][:, 2].tolist() == kept.tolist()


@pytest.mark.parametrize(
    ("originals", "translations", "pairs"),
    [
        (["manual.txt"], ["Handbuch.txt"], {"Handbuch.txt": "manual.txt"}),
        (["a.en.txt", "b.txt"], ["A_de-DE.pdf", "c.txt"], {"A_de-DE.pdf": "a.en.txt"}),
        (["English/a.md", "x.md"], ["Deutsch/a.md"], {"Deutsch/a.md": "English/a.md"}),
        (["a.pdf", "a.txt"], ["a_de.txt"], {"a_de.txt": "a.txt"}),
        (["a.pdf", "a.txt"], ["a.docx"], {}),  # either could be its original
        (["v1.2", "v1.3"], ["v1.4", "v1.3"], {"v1.3": "v1.3"}),
    ],
)
def test_files_are_paired_by_name(originals, translations, pairs):
    assert pair_files(originals, translations, ["en", "de"]) == pairs
