import json
import random
from collections import Counter
from functools import partial
from itertools import pairwise
from math import log2

import pytest
from nltk.metrics import BigramAssocMeasures
from polars.testing import assert_frame_equal

import termloom
from termloom.engines.local import LocalEngine
from termloom.methods.collocations import COLLOCATION_METRICS
from termloom.methods.collocations.options import CollocationOptions
from termloom.pipeline.collocations import from_text
from termloom.sources import documents_from_texts
from tests.command import run
from tests.engines.test_parity import random_texts, small_spark_batches  # noqa: F401
from tests.methods.collocations.reviews import reviews_with_footers
from tests.tagged import write_tagged

ORACLES = {
    "frequency": lambda together, *_: together,
    "pmi": BigramAssocMeasures.pmi,
    "chi2": BigramAssocMeasures.chi_sq,
    "log_likelihood": BigramAssocMeasures.likelihood_ratio,
    "log_dice": lambda *counts: 14 + log2(BigramAssocMeasures.dice(*counts)),
}


def pairs(source, column="frequency", **options):
    rows = termloom.collocations(source, **options)
    return {f"{row['left']} {row['right']}": row[column] for row in rows.to_dicts()}


@pytest.mark.parametrize("metric", COLLOCATION_METRICS)
def test_scores_agree_with_nltk(metric):
    pick = random.Random(0)
    vocabulary = ["the", "of", "heavy", "rain", "wind", "fell", "strong", "tea", "cup"]
    sentences = [pick.choices(vocabulary, range(1, 10), k=pick.randint(1, 9)) for _ in range(200)]
    words = Counter(word for sentence in sentences for word in sentence)
    seen = Counter(pair for sentence in sentences for pair in pairwise(sentence))
    wanted = {
        f"{x} {y}": ORACLES[metric](count, (words[x], words[y]), words.total())
        for (x, y), count in seen.items()
    }
    text = " ".join(" ".join(sentence).capitalize() + "." for sentence in sentences)
    assert pairs([text], "score", metric=metric) == pytest.approx(wanted)


def test_a_pair_spans_no_punctuation_sentence_or_document():
    texts = ["Heavy rain, heavy rain. Oil-cooled fans\n\nhum", "Parkinson’s disease"]
    assert pairs(texts) == {"heavy rain": 2, "oil-cooled fans": 1, "parkinson's disease": 1}


@pytest.mark.parametrize("metric", COLLOCATION_METRICS)
def test_a_corpus_of_one_word_has_finite_scores(metric):
    assert termloom.collocations(["go go go"], metric=metric)["score"].is_finite().all()
    assert termloom.collocations(["go", "!"], metric=metric).is_empty()


def test_a_word_is_looked_up_in_any_inflection():
    texts = ["Heavy rains fell.", "Light rain fell.", "A rainbow rose."]
    assert set(pairs(texts, word="rains", direction="left")) == {"heavy rains", "light rain"}
    assert set(pairs(["Alte Häuser stehen."], word="Haus", language="de")) == {
        "alte häuser",
        "häuser stehen",
    }


def test_a_phrase_is_counted_as_one_word():
    texts = ["A new heat pump runs.", "New heat-pumps run, and heat pumps run.", "The heat rises."]
    assert pairs(texts, word="Heat pumps") == {
        "new heat pumps": 2,
        "and heat pumps": 1,
        "heat pumps run": 2,
        "heat pumps runs": 1,
    }
    best = termloom.collocations(texts, word="heat pump", direction="left").row(0, named=True)
    assert (best["left"], best["right"], best["pattern"]) == ("new", "heat pump", "ADJ NOUN")
    assert best["score"] == pytest.approx(14 + log2(2 * 2 / (2 + 3)))
    chinese = pairs(["大型风力发电机组运行。"], word="风力发电机组", language="zh")
    assert chinese == {"大型 风力发电机组": 1, "风力发电机组 运行": 1}


def test_look_up_by_word_and_direction():
    texts = ["heavy rain fell", "heavy rain", "light rain", "heavy load"]
    assert list(pairs(texts, word="Rain", direction="left")) == ["heavy rain", "light rain"]
    assert list(pairs(texts, word="rain", direction="right")) == ["rain fell"]
    assert len(pairs(texts, word="rain")) == 3
    assert termloom.collocations(texts, word="load")["rank"].to_list() == [1]


def test_filters_hide_pairs_and_change_no_score(tmp_path):
    text = "big/ADJ fan | big/ADJ fan | big fan | fan hums/VERB | Otto/PROPN cycle | 酒店 房间"
    folder = write_tagged(tmp_path / "tagged", text)
    (tmp_path / "stop.txt").write_text("Fan\n")
    assert pairs(folder, "pattern")["big fan"] == "ADJ NOUN"
    everything = pairs(folder, "score")
    for options, kept in [
        ({"min_frequency": 2}, ["big fan"]),
        ({"pattern": ["adj noun", "* VERB"]}, ["big fan", "fan hums"]),
        ({"pattern": "NOUN+NOUN|ADJ", "script": "latin"}, ["otto cycle"]),
        ({"script": "Han"}, ["酒店 房间"]),
        ({"stopwords": tmp_path / "stop.txt"}, ["otto cycle", "酒店 房间"]),
    ]:
        assert pairs(folder, "score", **options) == {pair: everything[pair] for pair in kept}


def test_a_slip_does_not_lead_a_large_corpus_but_can_be_looked_up():
    texts = ["the heavy rain fell on the heavy roof"] * 3000 + ["teh raiin"] * 2
    assert "teh raiin" not in pairs(texts)
    assert pairs(texts, word="teh") == {"teh raiin": 2}
    assert "teh raiin" in pairs(texts, metric="frequency")


def test_footers_and_dates_do_not_lead_a_list_but_can_be_asked_for():
    texts = reviews_with_footers()
    listed, everything = pairs(texts, "score"), pairs(texts, "score", min_frequency=2)
    assert next(iter(listed)) == "heavy rain"
    assert listed.items() <= everything.items()
    for pair in ("site map", "privacy policy", "rights reserved", "march 2008", "visited 1"):
        assert pair in everything and pair not in listed
    assert "site map" in pairs(texts, word="site")
    assert "site map" in pairs(texts, metric="log_likelihood")
    assert "visited 1" in pairs(texts, pattern="* NUM")


def test_boilerplate_is_the_same_on_any_engine(small_spark_batches):  # noqa: F811
    def rows_of(engine):
        read = partial(documents_from_texts, reviews_with_footers())
        return engine.collect(from_text(read, CollocationOptions(), engine).rows)

    assert_frame_equal(rows_of(LocalEngine(2000, 90)), rows_of(LocalEngine()))
    assert_frame_equal(rows_of(small_spark_batches), rows_of(LocalEngine()))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"direction": "left"}, "needs a word"),
        ({"word": " "}, "it is empty"),
        ({"pattern": "ADJ"}, "not two tags"),
        ({"script": "Klingon"}, "not a Unicode script"),
        ({"max_words": 3}, "no effect"),
        ({"ngrams": True, "split": "pages"}, "no effect on n-gram"),
        ({"ngrams": True}, "read from files"),
    ],
)
def test_wrong_usage_is_refused(options, cause):
    with pytest.raises(termloom.UsageError, match=cause):
        termloom.collocations(["heavy rain"], **options)


def test_engines_and_batches_change_nothing(small_spark_batches):  # noqa: F811
    def rows_of(engine, **options):
        read = partial(documents_from_texts, random_texts(7))
        return engine.collect(from_text(read, CollocationOptions.parse(options), engine).rows)

    filtered = {"script": "Latin", "pattern": "* NOUN", "top": 20}
    for options in ({"metric": "log_likelihood"}, {"metric": "chi2", **filtered}):
        local = rows_of(LocalEngine(), **options)
        assert len(local) >= 20
        assert_frame_equal(rows_of(LocalEngine(200, 9), **options), local)
        assert_frame_equal(rows_of(small_spark_batches, **options), local)
    for word in ("cells", "fuel cell"):
        assert_frame_equal(*(rows_of(e, word=word) for e in (small_spark_batches, LocalEngine())))


def test_the_command_gives_the_rows_of_the_library(tmp_path):
    (tmp_path / "a.txt").write_text("Heavy rain fell. We saw heavy rain.")
    done = run("collocations", tmp_path, "--word", "rain", "--format", "jsonl")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert rows == termloom.collocations(tmp_path, word="rain").to_dicts()
    assert list(rows[0]) == ["rank", "left", "right", "frequency", "score", "pattern"]
    assert "minimum frequency 1" in done.stderr
    missing = run("collocations", tmp_path, "--word", "snow")
    assert missing.returncode == 1 and "no pair of 'snow'" in missing.stderr


def test_chinese_is_cut_into_words_and_tagged():
    pytest.importorskip("rjieba")
    found = pairs(["房间的隔音效果很好，隔音效果不错。"], "pattern", language="zh", min_frequency=2)
    assert found == {"隔音 效果": "NOUN NOUN"}
