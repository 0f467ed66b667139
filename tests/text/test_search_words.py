import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.text.search_words import query_words, words_of


def test_words_are_folded_and_listed_once():
    texts = pl.Series(["Heat-pump heat ", "Größe (IL-6)", "", None, "水泵 a  b"])
    assert words_of(texts).to_list() == [
        ["heat", "pump"],
        ["grosse", "il", "6"],
        [],
        None,
        ["水", "泵", "a", "b"],
    ]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("aB1 -\n\u212a\u0130é", max_size=5), min_size=1, max_size=8))
def test_plain_texts_give_the_same_words_as_those_that_need_folding(texts):
    assert words_of(pl.Series(texts)).to_list() == [query_words(f"({text})") for text in texts]
