import polars as pl
from pytest import approx

import termloom
from termloom.methods.terms.metrics.termhood import SIGNALS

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


def test_the_signals_add_up_to_the_score():
    rows = termloom.extract([TEXT], explain=True)
    total = rows.select(pl.sum_horizontal(*SIGNALS)).to_series()
    assert total.to_list() == approx(rows["score"].to_list())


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
