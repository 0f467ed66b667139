import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.text.languages import find_language
from termloom.text.tokeniser import tokenise

ENGLISH = find_language("en")
pieces = st.sampled_from([*"aB7é語.,-'’/&+# \n\t(", "\n\n", "'s", "www.", "E. coli", "e.g."])
texts = st.lists(pieces, max_size=25).map("".join)


def sentences(*texts):
    return tokenise(pl.Series(texts, dtype=pl.String), ENGLISH).sentences()


@pytest.mark.parametrize(
    "word",
    ["IL-6", "R&D", "C++", "C#", "Ca2+-dependent", "2,4-D", "0.8", "1,000", "I/O", "E. coli",
     "e.g.", "don't", "O'Brien", "snake_case", "a.b@example.org", "https://example.org/a?b=c"],
)  # fmt: skip
def test_technical_words_stay_whole(word):
    assert sentences(f"the {word}, then") == [["the", word, ",", "then"]]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("One ends. Two begins.", 2),
        ("One ends.Two begins.", 2),
        ('He said "stop." Then left.', 2),
        ("See Fig. 2 and Smith et al. 2020.", 1),
        ("A wrapped\nline", 1),
        ("A heading\n \nA paragraph", 2),
    ],
)
def test_sentences(text, count):
    assert len(sentences(text)) == count


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(texts, max_size=4))
def test_offsets_give_back_each_token_and_nothing_is_lost(batch):
    tokens = tokenise(pl.Series(batch, dtype=pl.String), ENGLISH)
    cut = [batch[r][a:b] for r, a, b in zip(tokens.row, tokens.start, tokens.end, strict=True)]
    assert [word.replace("\n", " ") for word in cut] == tokens.words.gather(tokens.word).to_list()
    assert "".join("".join(cut).split()) == "".join("".join(batch).split())


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(texts, max_size=4))
def test_a_batch_is_its_texts_one_by_one(batch):
    assert sentences(*batch) == [sentence for text in batch for sentence in sentences(text)]
