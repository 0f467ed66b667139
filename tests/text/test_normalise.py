import textwrap
from itertools import product

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.text.lines import resolve_lines
from termloom.text.normalise import normalise


def one(text):
    return normalise(pl.Series([text]), "en").item().replace("\n\n", "|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("air \ufb01lter, fil\u00adter, fil\u00ad\nter", "air filter, filter, filter"),
        ("cafe\u0301\u00a0own\u200ber\x00", "café owner"),
        ("The air fil-\nter is old.", "The air filter is old."),
        ("The air fil- \r\n  ter is old.", "The air filter is old."),
        ("An oil-\ncooled motor.", "An oil-cooled motor."),
        ("The IL-\n6 level.", "The IL-6 level."),
        ("A long-\nterm in-\ncrease.", "A long-term increase."),
        ("A tonsillec-\ntomy.", "A tonsillectomy."),
        ("Both pre-\nand postoperative.", "Both pre- and postoperative."),
        ("A heatsink. The heat-\nsink.", "A heatsink. The heatsink."),
        ("An e-mail. The e-\nmail.", "An e-mail. The e-mail."),
        (
            "We replaced the old heat\npump in the cellar.",
            "We replaced the old heat pump in the cellar.",
        ),
        ("heat\npump is old.", "heat pump is old."),
        ("We then drove on to New\nYork in a van.", "We then drove on to New York in a van."),
        ("Heat pump\nGas boilers are common.", "Heat pump|Gas boilers are common."),
        ("Heat pump design\nGas is dear.", "Heat pump design|Gas is dear."),
        ("heat pump\ngas boiler\nwind turbine blade", "heat pump|gas boiler|wind turbine blade"),
        ("heat pump\ngas boiler", "heat pump|gas boiler"),
        ("- the old heat\n  pump\n- a gas boiler", "- the old heat pump|- a gas boiler"),
        (
            "These parts will wear out first:\nheat pump\ngas boiler\nThe others last for years.",
            "These parts will wear out first: heat pump|gas boiler|The others last for years.",
        ),
        ("heat pump\tgas boiler\nair filter\tvalve", "heat pump|gas boiler|air filter|valve"),
        ("heat pump    gas boiler\nair filter   valve", "heat pump|gas boiler|air filter|valve"),
        ("The prior     written consent.", "The prior written consent."),
        ("One.\r\n \r\n\r\nTwo.\rThree.", "One.|Two. Three."),
        ("<p>The <i>TERT</i>&nbsp;gene</p>R&amp;D, x<a and y>b", "The TERT gene|R&D, x<a and y>b"),
        ("\x1b[32mheat\x1b[0m <omitted> pump", "heat|pump"),
        (" \n\t", ""),
    ],
)
def test_text_takes_one_form(text, expected):
    assert one(text) == expected


@pytest.mark.parametrize("width", range(18, 100, 3))
def test_wrapping_changes_nothing(width):
    text = (
        "The United States Patent Office granted a patent for the solid oxide fuel cell stack, "
        "whose vitamin D coating resists high temperature corrosion. Each fuel cell stack holds "
        "forty thin ceramic electrolyte plates and weighs less than a car battery."
    )
    assert one(textwrap.fill(text, width)) == text


def test_a_huge_text_is_done_in_sections_with_the_same_result(monkeypatch):
    texts = pl.Series(["tank", "Heat pump\nThe old air fil-\nter is dry.\r\n\r\n" * 9, None])
    whole = normalise(texts, "en")
    monkeypatch.setattr("termloom.text.normalise.SECTION_CHARACTERS", 70)
    assert normalise(texts, "en").equals(whole)


PIECES = ["heat", "sink", "heatsink", "The", "fil", "ter", "-\n", "\n", "\n\n", " ", "\t", ".", "é"]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=15).map("".join), min_size=1, max_size=5)
)
def test_a_text_does_not_depend_on_its_batch(texts):
    together = normalise(pl.Series(texts), "en")
    assert [text.replace("\n\n", "|") for text in together] == list(map(one, texts))


@pytest.mark.parametrize("misread_as", ["cp1252", "mac_roman"])
def test_text_that_another_program_misread_is_mended(misread_as):
    text = "The café’s owner"
    assert normalise(pl.Series([text.encode().decode(misread_as)]), "en").item() == text


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["\n", "\n\n", " ", "\t", "Pump", "is hot.", "a"]), max_size=6))
def test_texts_that_skip_the_rules_for_lines_would_not_be_changed_by_them(pieces):
    texts = pl.Series(["".join(pieces)])
    resolved = resolve_lines(texts, "en").str.replace_all(" +", " ").str.strip_chars()
    assert normalise(texts, "en").item() == resolved.item()


def test_a_text_that_skips_cleaning_comes_out_as_if_it_had_been_cleaned():
    pieces = ["a", " ", "\n", "-", "\t", "<b>", "&lt;"]
    texts = pl.Series(["".join(chosen) for chosen in product(pieces, repeat=5)])
    # A zero-width space sends a text through every step, and is removed on the way.
    assert normalise(texts, "en").to_list() == normalise("\u200b" + texts, "en").to_list()
