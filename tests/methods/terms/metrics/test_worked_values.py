from math import log, log2, log10, sqrt

import pytest
from pytest import approx

import termloom
from termloom.methods.terms.metrics import METRICS
from tests.tagged import column, write_tagged


@pytest.fixture
def corpus(tmp_path):
    return lambda *documents: write_tagged(tmp_path / "corpus", *documents)


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def cells(corpus, file):
    """ "fuel cell" 10, "fuel cell stack" 5, "solid fuel cell" 3, and no other candidate."""
    source = corpus(
        "fuel cell stack | " * 5, "solid/ADJ fuel cell | " * 3, "fuel cell | fuel cell", "runs/VERB"
    )
    filters = file("filters.txt", '"fuel" NOUN+\nADJ NOUN NOUN')
    return lambda metric, **more: column(source, "score", metric=metric, filters=filters, **more)


def test_frequency(cells):
    assert cells("frequency") == {"fuel cell": 10, "fuel cell stack": 5, "solid fuel cell": 3}


def test_c_value(cells):
    expected = {"fuel cell": 9.509775, "fuel cell stack": 10, "solid fuel cell": 6}
    assert cells("c_value") == approx(expected)


def test_hidden_rows_change_no_score(cells):
    assert cells("c_value", min_frequency=6) == approx({"fuel cell": 9.509775})
    assert cells("c_value", min_words=3) == approx({"fuel cell stack": 10, "solid fuel cell": 6})


def test_nc_value_inside(cells):
    # Of the 3 terms, all hold "fuel" and "cell", and one each "stack" and "solid".
    assert cells("nc_value") == approx(
        {
            "fuel cell": 0.8 * 9.509775 + 0.2 * 10 * 2,
            "fuel cell stack": 0.8 * 10 + 0.2 * 5 * 7 / 3,
            "solid fuel cell": 0.8 * 6 + 0.2 * 3 * 7 / 3,
        }
    )


def test_nc_value_with_the_top_term_only(cells):
    assert cells("nc_value", context_terms=1)["solid fuel cell"] == approx(0.8 * 6 + 0.2 * 3 * 2)


def test_nc_value_with_a_context_list(cells, file):
    scores = cells("nc_value", context_words=file("context.txt", "Stacks\n"))
    assert scores["fuel cell stack"] == approx(8 + 0.2 * 5 / 3)
    assert scores["solid fuel cell"] == approx(4.8)


def test_nc_value_around(corpus):
    source = corpus("pump hums/VERB | pump hums/VERB | buy/VERB fan | the/DET fan hums/VERB")
    # Both terms keep company with "hums", one with "buy"; each has C-value 2.
    expected = {"pump": 0.8 * 2 + 0.2 * 2, "fan": 0.8 * 2 + 0.2 * (1 + 1 / 2)}
    assert column(source, "score", metric="nc_value", context="around") == approx(expected)


def test_lidf_value(cells):
    # Two of three candidates come from the first filter; N is 4.
    assert cells("lidf_value") == approx(
        {
            "fuel cell": 2 / 3 * log2(4 / 3) * 9.509775,
            "fuel cell stack": 2 / 3 * 2 * 10,
            "solid fuel cell": 1 / 3 * 2 * 6,
        }
    )


def test_lidf_value_of_one_document_says_why_it_is_zero(corpus):
    with pytest.warns(UserWarning, match="one document"):
        rows = termloom.extract(corpus("fuel cell"), metric="lidf_value")
    assert set(rows["score"]) == set(rows["normalized"]) == {0}


# In the first two documents "fuel cell" has tf 1, as has the longer term; in the third it is alone.
FUEL_CELL = log10(4 / 3 + 0.1) / log10(4.1)


@pytest.mark.parametrize(
    ("merge", "expected"),
    [("sum", 2 * FUEL_CELL + 1), ("max", 1), ("mean", (2 * FUEL_CELL + 1) / 3)],
)
def test_tf_idf(cells, merge, expected):
    assert cells("tf_idf", merge=merge) == approx(
        {"fuel cell": expected, "fuel cell stack": 1, "solid fuel cell": 1}
    )


def test_okapi(corpus):
    source = corpus("pump | pump | valve | tank", "tank", "tank", "pipe", "hose")
    damping = 2 * (0.25 + 0.75 * 3 / (7 / 5))
    valve = (0.5 * 3 / (0.5 + damping)) / (3 / (1 + damping))
    expected = {"pump": 1, "valve": valve, "tank": 0, "pipe": 1, "hose": 1}
    assert column(source, "score", metric="okapi") == approx(expected)


def test_harmonic_means(cells):
    tf_idf = 2 * FUEL_CELL + 1
    assert cells("f_tfidf_c")["fuel cell"] == approx(2 / (1 / 9.509775 + 1 / tf_idf))
    assert cells("f_ocapi") == approx(
        {"fuel cell": 0, "fuel cell stack": 20 / 11, "solid fuel cell": 12 / 7}
    )


def test_c_value_of_document_scores(cells):
    assert cells("c_tfidf")["fuel cell"] == approx(log2(3) * 2 * FUEL_CELL)
    assert cells("c_okapi") == approx(
        {"fuel cell": -log2(3), "fuel cell stack": 2, "solid fuel cell": 2}
    )


def test_basic_and_combo_basic(cells):
    assert cells("basic")["fuel cell"] == approx(2 * log(10) + 0.72 * 2)
    assert cells("combo_basic")["fuel cell"] == approx(2 * log(10) + 0.75 * 2)
    assert cells("combo_basic")["fuel cell stack"] == approx(3 * log(5) + 0.1)


def test_tergraph(corpus):
    source = corpus("pump ,/PUNCT valve | pump ,/PUNCT tank", "hose")
    # "pump" has Dice 2/3 with "valve" and with "tank", which never meet.
    expected = {"pump": 1 / 4, "valve": 1 / 3, "tank": 1 / 3, "hose": 1}
    assert column(source, "score", metric="tergraph") == approx(
        {key: log2(1.5 + share) for key, share in expected.items()}
    )
    assert column(source, "score", metric="tergraph", graph_terms=1)["hose"] == 0


@pytest.mark.parametrize(
    "listed",
    [
        "pump\t20\nthe\t39980",
        "My counts\n\nWord;Count\nPump;15\npumps;5\nthe;39980\n",
        "     20 pump\n  39980 the",
        'word,count\npump,20\nthe,"39,980"',
    ],
)
def test_reference_metrics_with_a_frequency_list(corpus, file, listed):
    source = corpus("pump | " * 50 + "runs/VERB " * 9950)
    reference = file("reference.csv", listed)
    scores = {
        metric: column(source, "score", metric=metric, reference=reference)["pump"]
        for metric in ("log_likelihood", "mutual_information", "weirdness")
    }
    assert scores == approx(
        {"log_likelihood": 86.111791, "mutual_information": log2(50 / 14), "weirdness": 5001 / 501}
    )


def test_a_reference_corpus_counts_phrases(corpus, tmp_path):
    reference = write_tagged(tmp_path / "other", "heat pump | pump | pump | pump")
    source = corpus("heat pump | gas pump | runs/VERB")
    scores = column(source, "score", metric="log_likelihood", reference=reference)
    assert scores["heat pump"] == approx(0)
    assert scores["gas pump"] == approx(2 * log(2))
    assert scores["pump"] == approx(-2 * (2 * log(2 / 3) + 4 * log(4 / 3)))


def test_a_phrase_is_estimated_from_its_words(corpus, file):
    reference = file("reference.tsv", "heat\t10000\npump\t100\nthe\t989900")
    scores = column(corpus("heat pump"), "score", metric="weirdness", reference=reference)
    assert scores["heat pump"] == approx(500_001 / (100 * sqrt(0.01) + 1))


def test_general_language_is_the_default_reference(corpus):
    scores = column(corpus("nacelle | time | wind turbine"), "score", metric="weirdness")
    assert scores["nacelle"] > 100 * scores["time"] < scores["wind turbine"]


def test_mutual_information_hides_rare_terms_by_default(corpus):
    source = corpus("pump | " * 10 + "valve")
    assert set(column(source, "score", metric="mutual_information")) == {"pump"}
    assert len(column(source, "score", metric="mutual_information", min_frequency=1)) == 2


@pytest.mark.parametrize("metric", ["frequency", "c_value", "nc_value", "lidf_value"])
def test_scores_grow_k_fold(metric):
    texts = ["The solid fuel cell stack is hot.", "A fuel cell (FC) is new. The FC is a heat pump."]
    once, thrice = (termloom.extract(texts * k, metric=metric, min_frequency=k) for k in (1, 3))
    assert thrice["key"].to_list() == once["key"].to_list()
    assert thrice["score"].to_list() == approx((3 * once["score"]).to_list())
    assert thrice["documents"].to_list() == (3 * once["documents"]).to_list()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("metric", METRICS)
def test_text_without_candidates_gives_no_rows(metric):
    assert termloom.extract(["the of ?!"], metric=metric).is_empty()
