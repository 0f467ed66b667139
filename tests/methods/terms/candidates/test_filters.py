import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom import UsageError
from termloom.methods.terms.candidates.filters import PAPER, parse_filters
from termloom.methods.terms.candidates.kinds import KIND
from termloom.text.languages import find_language
from termloom.text.tokeniser import tokenise
from tests.tagged import column, write_tagged

TAGS = {"n": "NOUN", "p": "PROPN", "a": "ADJ", "r": "ADV", "v": "VERB", "x": "BREAK"}
PAPER_BY_HAND = ["nn+", "a+n+", "na+(na)*", "n+r+n*", "nv+r*a*"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.text("nnpaarvx", min_size=1, max_size=12), min_size=1, max_size=4),
    st.integers(1, 6),
)
def test_matches_equal_a_plain_search(sentences, limit):
    tokens = tokenise(pl.Series([" ".join(tags) for tags in sentences]), find_language("en"))
    kinds = np.array([KIND[TAGS[tag]] for tag in "".join(sentences)])
    found = parse_filters(PAPER, "paper").matches(tokens, kinds, np.ones(len(kinds), int), limit)

    expected, offset = set(), 0
    for tags in sentences:
        for start in range(len(tags)):
            for length in range(1, min(limit, len(tags) - start) + 1):
                run = tags[start : start + length].replace("p", "n")
                fits = [n for n, regex in enumerate(PAPER_BY_HAND) if re.fullmatch(regex, run)]
                expected |= {(offset + start, length, n) for n in fits[:1]}
        offset += len(tags)
    assert expected == {
        (first, each.length, pattern)
        for each in found
        for first, pattern in zip(each.first, each.pattern, strict=True)
    }


def test_a_user_file_may_name_words_and_come_from_windows(tmp_path):
    filters = tmp_path / "filters.txt"
    filters.write_text('# mine\r\n\r\nnoun ("for"|"OF") ADJ? NOUN\r\n', encoding="utf-16")
    source = write_tagged(
        tmp_path / "c", "need for/ADP speed | rule of/ADP civil/ADJ law | ant in/ADP hill"
    )
    assert set(column(source, "rank", filters=filters)) == {"need for speed", "rule of civil law"}


def test_the_paper_keeps_only_phrases(tmp_path):
    source = write_tagged(tmp_path / "c", "solid/ADJ fuel cell | other/ADJ pump")
    keys = set(column(source, "rank", filters="paper"))
    assert keys == {"solid fuel", "fuel cell", "solid fuel cell"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NOUN NN", "NN is not a tag"),
        ("(NOUN", "brackets"),
        ("+", "brackets"),
        ("# x", "no filter"),
    ],
)
def test_a_wrong_filter_is_named(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_filters(text, "mine.txt")
