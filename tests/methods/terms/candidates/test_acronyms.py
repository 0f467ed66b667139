import pytest

import termloom
from termloom.methods.terms.candidates.long_forms import long_form_start


def rows(*texts):
    return {row["key"].lower(): row for row in termloom.extract(list(texts)).to_dicts()}


@pytest.mark.parametrize(
    ("short", "before", "long"),
    [
        ("HF", "patients with heart failure", "heart failure"),
        ("SS", "the systolic stress", "systolic stress"),
        ("ECG", "an electrocardiogram", "electrocardiogram"),
        ("QoL", "poor quality of life", "quality of life"),
        ("RCTs", "two randomized controlled trials", "randomized controlled trials"),
        ("IL-6", "levels of interleukin 6", "interleukin 6"),
        ("USA", "made in boston", None),
    ],
)
def test_long_forms(short, before, long):
    words = tuple(before.split())
    start = long_form_start(short, words, frozenset({"of", "the", "an", "in"}))
    assert (None if start is None else " ".join(words[start:])) == long


@pytest.mark.parametrize("definition", ["heart failure (HF)", "HF (heart failure)"])
def test_a_short_form_counts_with_its_long_form(definition):
    found = rows(f"They had {definition}. The HF was mild.", "HF is common.")
    row = found["heart failure"]
    assert (row["frequency"], row["documents"]) == (4, 2)
    assert (row["term"], row["variants"], row["acronyms"]) == (
        "heart failure",
        ["heart failure"],
        ["HF"],
    )
    assert "hf" not in found


def test_a_plural_short_form_is_the_same_one():
    row = rows("We built wind turbine generators (WTGs). One WTG failed.")["wind turbine generator"]
    assert (row["frequency"], row["acronyms"]) == (3, ["WTG", "WTGs"])


def test_each_document_keeps_its_own_definition_and_the_rest_stay_apart():
    found = rows(
        "The heart rate (HR) rose. The HR fell.", "The hazard ratio (HR) was low.", "The HR is 2."
    )
    assert [found[key]["frequency"] for key in ("heart rate", "hazard ratio", "hr")] == [3, 2, 1]


def test_a_long_form_that_is_no_candidate_leaves_its_short_form_a_row():
    found = rows("The Centre for Gas and Oil (CGO) met. The CGO agreed.")
    assert found["cgo"]["frequency"] == 2


def test_a_statistic_in_brackets_is_defined_by_its_initials_alone():
    found = rows("They had rheumatoid arthritis (RR, 1.5).", "We saw a hazard ratio (HR, 0.8).")
    assert found["rheumatoid arthritis"]["acronyms"] == []
    assert found["hazard ratio"]["acronyms"] == ["HR"]


def test_a_seldom_used_acronym_earns_a_share_of_the_bonus():
    texts = ["A heat pump (HP) ran.", "A gas boiler (GB) ran.", *["A heat pump ran."] * 38]
    terms = termloom.extract(texts, explain=True)
    bonus = dict(terms["key", "abbreviated"].rows())
    assert (bonus["gas boiler"], bonus["heat pump"]) == (2, pytest.approx(2 / 4))
