import random
from collections import Counter
from math import log2

import pytest

import termloom


def scores(words):
    rows = termloom.keywords([" ".join(words)], metric="entropy", top="all")
    return dict(rows.select("keyword", "score").iter_rows())


def placed(*places):
    return ["pump" if place in places else f"w{place}" for place in range(100)]


def entropy(shares):
    return -sum(share * log2(share) for share in shares if share > 0)


def by_the_formula(places, size):
    mean = size / len(places)
    gaps = [b - a for a, b in zip([places[-1] - size, *places], places, strict=False)]
    groups = [gap for gap in gaps if gap <= mean], [gap for gap in gaps if gap > mean]
    inner, outer = (entropy(n / len(group) for n in Counter(group).values()) for group in groups)
    chances = [(1 - 1 / mean) ** (gap - 1) / mean for gap in range(1, size)]
    short, long = chances[: int(mean) - 1], chances[int(mean) - 1 :]
    within = entropy(chance / sum(short) for chance in short)
    between = entropy(chance / (1 - sum(short)) for chance in long)
    return (inner**2 - outer**2) / max(1, abs(within**2 - between**2))


def test_worked_values():
    assert scores(placed(10, 12, 14, 19, 22)) == {"pump": pytest.approx(0.172189, abs=1e-6)}
    assert scores(placed(10, 12, 14, 19, 80)) == {}


def test_stop_words_and_punctuation_take_no_place():
    words = placed(10, 12, 14, 19, 22)
    assert scores([f"{word}, the" for word in words]) == scores(words)


@pytest.mark.parametrize(("size", "kinds"), [(30, 2), (200, 30), (40_000, 12)])
def test_the_closed_form_is_the_formula_even_across_passages(size, kinds):
    weights = [1 / (1 + kind) for kind in range(kinds)]
    words = random.Random(size).choices([f"word{kind}" for kind in range(kinds)], weights, k=size)
    words = [f"{word}x{4 * place // size}" for place, word in enumerate(words)]
    wanted = {
        word: by_the_formula([n for n, each in enumerate(words) if each == word], size)
        for word in set(words)
    }
    wanted = {word: score for word, score in wanted.items() if score > 1e-9}
    assert scores(words) == pytest.approx(wanted)
    assert wanted
