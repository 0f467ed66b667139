import polars as pl
import pytest
from polars.testing import assert_frame_equal

import termloom

PARAGRAPH = (
    "Feature extraction is not that complex. There are many algorithms available that can help "
    "you with feature extraction. Rapid automatic keyword extraction is one of those."
)
CATEGORIES = ["Governing Law", "Change of Control", "Anti-assignment"]


def scores(*texts, **options):
    rows = termloom.keywords(list(texts), metric="rake", **options)
    return dict(rows.select("keyword", "score").iter_rows())


@pytest.fixture
def stop_list(tmp_path):
    path = tmp_path / "stop.txt"
    path.write_text("\n".join("is not that There are can you with of those".split()))  # noqa: SIM905
    return path


def test_worked_values(stop_list):
    found = scores(PARAGRAPH, stopwords=stop_list)
    assert found["feature extraction"] == pytest.approx(14 / 3)
    assert scores("heat pump, heat pump, heat pump, pump") == {"heat pump": 3.75, "pump": 1.75}


def test_a_stop_list_replaces_the_default(stop_list):
    assert "many algorithms available" in scores(PARAGRAPH, stopwords=stop_list)
    assert "algorithms available" in scores(PARAGRAPH)


def test_a_long_phrase_is_dropped_before_counting():
    text = "big red solar heat pump, pump"
    assert scores(text) == {"pump": 1}
    assert scores(text, max_words=5)["pump"] == 3


def test_what_ends_a_phrase():
    found = scores("oil-cooled motor <omitted> E. coli count/cell wall\n\nfan belt, 2019")
    assert set(found) == {"oil-cooled motor", "e. coli count", "cell wall", "fan belt"}


def test_hiding_changes_no_score(tmp_path):
    text = "heat pumps, heat pumps, solar panel, pumps"
    (tmp_path / "out.txt").write_text("Heat pump\n")
    everything = scores(text)
    assert scores(text, min_frequency=2) == {"heat pumps": everything["heat pumps"]}
    assert set(scores(text, min_words=2)) == {"heat pumps", "solar panel"}
    del everything["heat pumps"]
    assert scores(text, exclude=tmp_path / "out.txt") == everything


def test_essential_and_merged_keywords():
    texts = ["heat pump, fan", "heat pump, fan", "solar heat store, heat pump", "fan"]
    essential = termloom.keywords(texts, scope="corpus", per_document=1)
    assert essential.columns == ["category", "rank", "keyword", "rdf", "edf", "ess"]
    assert essential.rows() == [
        ("all", 1, "heat pump", 3, 2, pytest.approx(4 / 3)),
        ("all", 2, "solar heat store", 1, 1, 1),
        ("all", 3, "fan", 3, 1, pytest.approx(1 / 3)),
    ]
    merged = termloom.keywords(texts, scope="merged")
    assert merged.columns == ["category", "rank", "keyword", "score"]
    assert dict(merged.select("keyword", "score").iter_rows()) == scores(", ".join(texts))


@pytest.mark.parametrize(
    ("split", "text"),
    [
        ("pages", "heat pump (Page 5)  fan belt (Pages 17-18)"),
        ("pages", "heat\n\npump_ (page 5). fan belt"),
        (r"(?m)^(-)+$", "heat pump\n---\nfan belt"),
    ],
)
def test_split_makes_each_clause_a_document(split, text):
    table = pl.DataFrame({"id": ["x", "y"], "a": [text, "nan"], "b": [None, "valve"]})
    rows = termloom.keywords(table, metric="rake", text_column=["a", "b"], split=split)
    assert rows.select("document", "category", "keyword").rows() == [
        ("x#1", "a", "heat pump"),
        ("x#2", "a", "fan belt"),
        ("y", "b", "valve"),
    ]


@pytest.mark.parametrize("scope", ["corpus", "merged"])
def test_cuad_is_the_same_from_csv_and_xlsx(shared_data, scope):
    options = {"scope": scope, "split": "pages", "text_column": CATEGORIES}
    options["stopwords"] = shared_data / "nltk_english_stopwords.txt"
    csv, xlsx = (
        termloom.keywords(list(shared_data.glob(f"cuad/*.{ending}")), **options)
        for ending in ("csv", "xlsx")
    )
    assert_frame_equal(csv, xlsx)
    assert len(csv) == 60
    if scope == "corpus":
        assert csv.filter(rank=1).select("keyword", "rdf").rows() == [
            ("prior written consent", 276),
            ("prior written consent", 23),
            ("agreement shall", 249),
        ]
