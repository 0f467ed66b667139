import polars as pl
import pytest
import wordfreq

from termloom.text.frequencies import ORDINARY, general_frequencies, zipf


@pytest.mark.parametrize("language", ["en", "nl", "ja"])
def test_the_head_of_a_list_holds_every_word_down_to_its_limit(language):
    whole = general_frequencies(language)
    head = general_frequencies(language, ORDINARY)
    assert head.equals(whole.filter(pl.col("zipf") >= ORDINARY))
    assert head["zipf"].min() == ORDINARY


def test_frequencies_are_wordfreqs_own_and_zero_below_the_limit():
    words = pl.Series(["the", "pump", "warfarin", "qzxqzx"])
    expected = [wordfreq.zipf_frequency(word, "en") for word in words]
    assert zipf(words, "en").to_list() == pytest.approx(expected)
    assert zipf(words, "en", ORDINARY).to_list() == pytest.approx([*expected[:2], 0, 0])
