import narwhals as nw
import polars as pl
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
# and `subject` is 3 × (0.25 − 0.2) for every term.
INVENTED = (
    "the/DET zorv blicq failed/VERB | the/DET zorv blicq broke/VERB | "
    "3/NUM blicq in/ADP it/PRON | we/PRON saw/VERB Vrenq/PROPN"
)
WORKED = {
    "zorv blicq": {
        "specificity": 0.0352,  # 0.4 × (0 + log10 1.5) / 2 + 0.4 × 0
        "usage": 0.1733,  # 0.25 × ln 2
        "cohesion": 0.5392,  # 0.3 × (ln 2 − (ln 2 + ln 3) / 2 + 2)
        "boundaries": 0.45,  # 1.25 × (1 − 0.8) + (1 − 0.8)
    },
    "zorv": {
        "usage": 0.1733,
        "cohesion": 0.6,
        "boundaries": -1.4733,  # 1.25 × (0 − 0.8) + (1 − 0.8) − 0.5 × (1 + ln 2 / 2)
        "shape": -0.5,
    },
    "blicq": {
        "specificity": 0.1409,  # 0.8 × log10 1.5
        "usage": 0.2747,  # 0.25 × ln 3
        "cohesion": 0.6,
        "boundaries": -0.55,  # 1.25 × (1 − 0.8) + (1/3 − 0.8) − 0.5 × 1/3 − 0.5 × 1/3
        "shape": -0.5,
    },
    "vrenq": {
        "specificity": -0.2408,  # 0.8 × log10 0.5
        "usage": -0.4,
        "cohesion": 0.6,
        "boundaries": 0.45,
        "shape": -0.5,
        "names": -0.6667,  # −1 / (1 + 0.5)
    },
}


def test_signals_and_scores_worked_by_hand(tmp_path):
    rows = termloom.extract(write_tagged(tmp_path, INVENTED), language="en", explain=True)
    assert set(rows["key"]) == set(WORKED)
    for row in rows.to_dicts():
        expected = dict.fromkeys(SIGNALS, 0) | {"subject": 0.15} | WORKED[row["key"]]
        assert {name: row[name] for name in SIGNALS} == approx(expected, abs=1e-4)
        assert row["score"] == approx(sum(expected.values()), abs=3e-4)


def test_the_remaining_weights_worked_by_hand():
    term = {"term": "a's b-c d of e f", "words": 6, "content_words": 5, "compounding_words": 0}
    uses = {"frequency": 21, "spelt_out": 20, "alone": 20, "opens": 16, "ends": 16, "cased": 20}
    traits = {"amid_prepositions": 2, "adjectival": 4, "plural_modifier": 8, "coded": 10}
    rest = dict.fromkeys(["before_preposition", "counted", "named"], 0)
    row = nw.from_native(pl.DataFrame([term | uses | traits | rest]))
    expected = {
        "boundaries": -0.05,  # −0.5 × 0.1
        "shape": -2.95,  # −0.25 × 2 + 0.5 − 0.75 × 0.2 − 0.75 × 0.4 − 1 − 1.5
        "names": -0.375,  # −0.75 × 0.5
        "abbreviated": 0.5952,  # 1.25 × 10 × 1/21
    }
    for name, value in expected.items():
        parts = (weight * row.select(measure).item() for weight, measure in SIGNALS[name])
        assert sum(parts) == approx(value, abs=1e-4)


def test_the_registry_declares_the_signals():
    assert METRICS["termhood"].signals == tuple(SIGNALS)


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
