import json
from functools import partial

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import termloom
from termloom.engines.local import LocalEngine
from termloom.methods.keywords.options import KeywordOptions
from termloom.pipeline.keywords import find_keywords
from termloom.sources import documents_from_texts, passages
from tests.command import run
from tests.engines.test_parity import random_texts, small_spark_batches  # noqa: F401

KINDS = [
    {"metric": "termhood"},
    {"metric": "rake", "top": 3},
    {"metric": "entropy", "top": "all"},
    {"scope": "corpus"},
    {"scope": "merged"},
]
TEXTS = [*random_texts(3), *("\n\n".join(random_texts(seed)) for seed in (4, 5))]


def rows_of(engine, options):
    read = partial(documents_from_texts, TEXTS)
    rows = engine.collect(find_keywords(read, KeywordOptions.parse(options), engine).rows)
    assert len(rows) > 10
    return rows


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_passages_and_batches_change_nothing(options, monkeypatch):
    whole = rows_of(LocalEngine(), options)
    monkeypatch.setattr(passages, "PASSAGE_CHARACTERS", 4000)
    monkeypatch.setattr(passages, "cuts", partial(passages.cuts, limit=4000))
    assert max(map(len, TEXTS)) > 4000
    assert_frame_equal(rows_of(LocalEngine(300, 11), options), whole)


def test_spark_gives_the_local_rows(small_spark_batches, tmp_path):  # noqa: F811
    (tmp_path / "out.txt").write_text("fuel cell\n")
    for options in [KINDS[0], *KINDS[2:4], KINDS[4] | {"exclude": tmp_path / "out.txt"}]:
        assert_frame_equal(rows_of(small_spark_batches, options), rows_of(LocalEngine(), options))


def test_keywords_are_whole_phrases_in_the_documents_own_spelling():
    texts = ["The fuel cell stack is hot.", "It runs on fuel cells. Fuel cells are quiet."]
    found = termloom.keywords(texts).filter(rank=1)
    assert found.select("document", "keyword").rows() == [
        ("1", "fuel cell stack"),
        ("2", "fuel cells"),
    ]
    assert "cell stack" not in termloom.keywords(texts, top="all")["keyword"]


def test_the_title_lifts_a_keyword():
    body = "We saw a heat pump and a wind turbine."
    table = pl.DataFrame({"title": ["A heat pump", "A wind turbine"], "text": [body, body]})
    assert termloom.keywords(table, top=1)["keyword"].to_list() == ["heat pump", "wind turbine"]


def test_a_long_document_is_about_what_it_repeats():
    text = "This preface thanks the regional steering committee. " + "The rotor is heavy. " * 60
    assert termloom.keywords([text], top=1)["keyword"].item() == "rotor"


def test_documents_come_in_their_natural_order():
    rows = termloom.keywords(["heat pump"] * 11, metric="rake")
    assert rows.columns == ["document", "rank", "keyword", "score"]
    assert rows["document"].to_list() == [str(number) for number in range(1, 12)]


def test_only_a_pubmed_id_has_a_link():
    ids = ["10051933", "9054321", "87654", "ohsumed-1234567"]
    rows = termloom.keywords(pl.DataFrame({"id": ids[:3], "text": "heat pump"}), metric="rake")
    assert set(rows["url"]) == {f"https://pubmed.ncbi.nlm.nih.gov/{id}/" for id in ids[:3]}
    rows = termloom.keywords(pl.DataFrame({"id": ids[1:], "text": "heat pump"}), metric="rake")
    assert rows.drop_nulls("url")["document"].to_list() == ["9054321"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metric": "rake", "filters": "paper"}, "filters has no effect on rake"),
        ({"metric": "entropy", "max_words": 2}, "max_words has no effect"),
        ({"metric": "entropy", "scope": "corpus"}, "only rake"),
        ({"per_document": 2}, "scope corpus"),
        ({"merge": "max"}, "no effect"),
        ({"metric": "c_value"}, "termhood, rake, entropy"),
        ({"split": "("}, "not a regex"),
        ({"top": "auto"}, "no automatic"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(options, cause):
    with pytest.raises(termloom.UsageError, match=cause):
        termloom.keywords(["heat pump"], **options)


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_text_with_no_keyword_gives_no_rows(options):
    assert termloom.keywords(["It is.", "..."], **options).is_empty()


def test_the_command_gives_the_rows_of_the_library(tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS[-1])
    done = run("keywords", tmp_path, "--format", "jsonl")
    assert [*map(json.loads, done.stdout.splitlines())] == termloom.keywords(tmp_path).to_dicts()
    assert "10 keywords by termhood from 1 document" in done.stderr
    assert run("keywords", tmp_path, "--graph-terms", 5).returncode == 2


def test_quality_on_inspec(shared_data):
    from benchmarks.keywords import f1_at_ten

    path = shared_data / "inspec/dev.jsonl"
    assert f1_at_ten(termloom.keywords(path).to_dicts(), path) >= 0.36


@pytest.mark.parametrize("metric", ["termhood", "rake"])
def test_chinese_keywords_have_no_spaces(metric):
    pytest.importorskip("rjieba")
    rows = termloom.keywords(["这是酒店大堂，我在酒店大堂。"], language="zh", metric=metric)
    assert "酒店大堂" in rows["keyword"]
