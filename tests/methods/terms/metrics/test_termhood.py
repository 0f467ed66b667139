from math import log

import narwhals as nw
import polars as pl
import pytest
from pytest import approx

import termloom
from termloom.methods.terms.metrics import METRICS
from termloom.methods.terms.metrics.termhood import SIGNALS
from tests.tagged import write_tagged

TEXT = """
The rotor blades of a wind turbine drive the gearbox. In accordance with the plan, John Baker
checked the gearbox and the rotor blades last year. A wind turbine has a nacelle. The nacelle holds
the gearbox and the generator. The results of the year were good, and the people had a good time.
"""


def test_terms_come_before_everyday_words_names_and_fragments():
    rank = dict(termloom.extract([TEXT]).select("key", "rank").rows())
    terms = [rank[key] for key in ("wind turbine", "rotor blade", "gearbox", "nacelle")]
    rest = [rank[key] for key in ("year", "good time", "john baker", "plan", "wind")]
    assert max(terms) < min(rest)


# Invented words have no general frequency and no vector. So a word's keyness is log10(uses / 2),
# and `subject` is (3 − 0.4 × ln f) × (0.25 − 0.2) for every term.
INVENTED = (
    "the/DET zorv blicq failed/VERB | the/DET zorv blicq broke/VERB | "
    "3/NUM blicq in/ADP it/PRON | we/PRON saw/VERB Vrenq/PROPN"
)
WORKED = {
    "zorv blicq": {
        "specificity": 0.0352,  # 0.4 × (0 + log10 1.5) / 2 + 0.3 × 0
        "subject": 0.1361,
        "usage": 0.2079,  # 0.3 × ln 2
        "cohesion": 0.2931,  # 0.25 × (ln 2 − (ln 2 + ln 3) / 2 + 2) − 1.25 × (0 + 1/4) / 2
        "boundaries": 0.5,  # 0.75 × 2/3
    },
    "zorv": {
        "subject": 0.1361,
        "cohesion": 0.5,
        "boundaries": -0.404,  # −0.3 × (1 + ln 2 / 2)
        "nesting": -1.1733,  # 0.25 × ln 2 − (1 + ln 2 / 2)
    },
    "blicq": {
        "specificity": 0.1233,  # 0.7 × log10 1.5
        "subject": 0.128,
        "usage": 0.0833,  # −0.5 × (1/3 − 0.5)
        "cohesion": 0.5,
        "boundaries": 0.0417,  # 0.5 × (1/3 − 1) + 0.75 × 2/4
        "nesting": 0.1733,
        "names": -0.2582,  # −0.5 × 1/3 × (1 + ln 3 / 2)
    },
    "vrenq": {
        "specificity": -0.2107,  # 0.7 × log10 0.5
        "subject": 0.15,
        "usage": -0.25,
        "cohesion": 0.5,
        "names": -1.1667,  # −1.75 × (1/1.5 + 1/1.5) / 2
    },
}


def test_signals_and_scores_worked_by_hand(tmp_path):
    rows = termloom.extract(write_tagged(tmp_path, INVENTED), language="en", explain=True)
    assert set(rows["key"]) == set(WORKED)
    signals = METRICS["termhood"].signals
    for row in rows.to_dicts():
        expected = dict.fromkeys(signals, 0) | WORKED[row["key"]]
        assert {name: row[name] for name in signals} == approx(expected, abs=1e-4)
        assert row["score"] == approx(sum(expected.values()), abs=3e-4)


# A phrase that meets every measure, with 21 uses: ln 21 = 3.0445, and 1 + ln 21 / 2 = 2.5223.
PHRASE = {
    **{"term": "a's b-c d of e f", "words": 6, "content_words": 5, "compounding_words": 0},
    **{"frequency": 21, "spelt_out": 20, "documents": 4, "containers": 2, "parent_uses": 18},
    **{"keyness": 2.0, "least_keyness": 1.0, "familiarity": 0.8, "likeness": 0.5},
    **{"log_uses": 4.0, "alone_share": 0.2, "name_share": 0.1},
    **{"alone": 0, "cased": 0, "opens": 16, "ends": 12, "closes": 7, "listed": 3, "label": 2},
    **{"indefinite": 5, "in_heading": 1, "highlighted": 2, "introduced": 3, "cut_short": 1},
    **{"after_genitive": 4, "before_genitive": 6, "adjectival": 4, "participial": 2},
    **{"plural_modifier": 8, "identifier": 3, "coded": 10, "counted": 2},
}
PARTS = {
    "specificity": [0.4 * 2, 0.3 * 1, 0, 0],
    "subject": [3 * 0.3, -0.4 * 0.3 * 3.0445],
    "usage": [0.3 * 3.0445, -0.5 * (1 / 21 - 0.5), 0.2 * log(4), 0.25 * log(6)],
    "cohesion": [0.25 * (3.0445 - 4 + 2), -1.25 * 0.2],
    "prominence": [0.4, 0.5, 0.5, -0.4 * 0.1 * 3.0445, -0.5],
    "boundaries": [
        *(0.5 * -0.2, 0.75 * 7 / 21, 3 / 21, 0.25 * 0.2, -0.4),
        *(-0.3 * 2.5223, -0.75 * 0.05 * 2.5223, -0.4 * 0.3 * 3.0445),
    ],
    "nesting": [0.25 * log(3), -0.6 * 2.5223],
    "shape": [-0.4 * 2, 0.5, -1.25 * 0.2, -0.75 * 0.1, -0.3 * 0.4, -1.25, -1.25],
    "names": [-1.75 * 0.1, -2 * 0.15, -0.4 * 0.5, -0.5 * 0.1 * 2.5223],
    "abbreviated": [2 * 10 / 21],
}


def parts_of(signal, candidate):
    row = nw.from_native(pl.DataFrame([candidate]))
    return [weight * row.select(measure).item() for weight, measure in SIGNALS[signal]]


def test_every_weight_worked_by_hand():
    for signal in SIGNALS:
        assert parts_of(signal, PHRASE) == approx(PARTS[signal], abs=1e-4), signal
    assert parts_of("specificity", PHRASE | {"words": 1})[2:] == approx([-0.6 * 0.8, 0])
    everyday = PHRASE | {"words": 1, "familiarity": 2.2}
    assert parts_of("specificity", everyday)[2:] == approx([-0.6 * 2.2, -0.5 * 1.2])


def test_the_registry_declares_the_signals():
    assert METRICS["termhood"].signals == (*SIGNALS, "contrast")


def test_a_fragment_falls_below_its_parent_and_a_phrase_with_uses_of_its_own_does_not():
    texts = ["We fitted a yaw drive motor.", "The pitch bearing race is worn."] * 8
    rows = termloom.extract([*texts, *["We oiled the pitch bearing."] * 8], explain=True)
    nesting, score = (dict(rows.select("key", name).rows()) for name in ("nesting", "score"))
    assert nesting["yaw drive"] < -1 < 0 < nesting["pitch bearing"]
    assert score["yaw drive"] < 0 < score["yaw drive motor"]


def test_auto_cuts_where_termhood_falls_to_zero_under_any_metric():
    texts = [
        TEXT,
        *(
            f"The {kind} {part} is worn."
            for kind in ("yaw", "pitch", "rotor", "turbine")
            for part in ("bearing", "brake", "actuator")
        ),
    ] * 2
    likely = (termloom.extract(texts)["score"] > 0).sum()
    assert 10 < likely < len(termloom.extract(texts))
    assert len(termloom.extract(texts, top="auto")) == likely
    assert len(termloom.extract(texts, top="auto", metric="c_value")) == likely


def test_a_word_that_is_common_in_the_reference_falls(tmp_path):
    (tmp_path / "reference.tsv").write_text("gearbox\t500\nthe\t1000\n")
    plain, contrasted = (
        dict(termloom.extract([TEXT], **options).select("key", "score").rows())
        for options in ({}, {"reference": tmp_path / "reference.tsv"})
    )
    assert contrasted["gearbox"] < plain["gearbox"] - 2


OURS = ["The gearbox drives a rotor shaft."] * 20 + ["The nacelle has a yaw brake."] * 3
THEIRS = "The gearbox drives a rotor shaft. " * 40 + "The clutch has a pedal. " * 5


@pytest.fixture
def reference(tmp_path):
    (tmp_path / "cars.txt").write_text(THEIRS)
    return tmp_path / "cars.txt"


def test_a_term_that_is_as_common_in_the_reference_does_not_lead(reference):
    assert termloom.extract(OURS)["key"][0] == "rotor shaft"
    rows = termloom.extract(OURS, reference=reference, explain=True)
    assert set(rows["key"][:4]) == {"yaw brake", "nacelle", "yaw", "brake"}
    shared = rows.filter(pl.col("key").is_in(["rotor shaft", "gearbox"]))
    assert shared["reference_frequency"].to_list() == [40, 40]
    assert shared["score"].max() <= -2 + 1e-9
    total = rows.select(pl.sum_horizontal(METRICS["termhood"].signals)).to_series()
    assert total.to_list() == approx(rows["score"].to_list())


def test_contrast_worked_by_hand(tmp_path):
    # "zorv blicq" is 2 of the corpus's 15 words and 1 of the list's 60: an eighth of the rate.
    (tmp_path / "list.tsv").write_text("zorv blicq\t1\nthe\t60\n")
    source = write_tagged(tmp_path / "corpus", INVENTED)
    rows = termloom.extract(source, language="en", explain=True, reference=tmp_path / "list.tsv")
    contrast = dict(rows.select("key", "contrast").rows())
    total = sum(WORKED["zorv blicq"].values())
    expected = dict.fromkeys(WORKED, 0) | {"zorv blicq": -2 / 8 * (2 + total)}
    assert contrast == approx(expected, abs=1e-4)


@pytest.mark.parametrize("metric", ["termhood", "c_value", "log_likelihood"])
def test_rows_show_the_count_in_the_reference(tmp_path, reference, metric):
    def counts(**options):
        rows = termloom.extract(OURS, metric=metric, **options)
        by_key = dict(rows.select("key", "reference_frequency").rows())
        return [by_key[key] for key in ("gearbox", "nacelle", "yaw brake")]

    (tmp_path / "words.tsv").write_text("gearboxes\t7\ngearbox\t5\nthe\t1000\n")
    assert counts(reference=reference) == [40, 0, 0]
    assert counts(reference=tmp_path / "words.tsv") == [12, 0, None]
    assert "reference_frequency" not in termloom.extract(OURS, metric=metric).columns
