"""What the library's functions take as input, and where they may be called."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import termloom
from termloom import UsageError

TEXTS = ["The heat pump is quiet. A heat pump hums.", "The fuel cell is hot."]


def documents(source, **options):
    return termloom.keywords(source, metric="rake", **options)["document"].unique().sort().to_list()


@pytest.mark.parametrize("function", ["extract", "keywords", "collocations"])
def test_a_mapping_gives_its_values_as_texts(function):
    run = getattr(termloom, function)
    expected = run(TEXTS)
    assert len(expected)
    assert run(dict(enumerate(TEXTS, 1))).equals(expected)


@pytest.mark.parametrize(
    ("source", "ids"),
    [
        ({"a": TEXTS[0], 7: TEXTS[1], "none": None}, ["7", "a"]),
        (pd.Series(TEXTS, ["a", "columns"]), ["a", "columns"]),
        (pd.Series(TEXTS, pd.Index([70, 80], name="pmid")), ["70", "80"]),
        (pd.Series([pd.NA, *TEXTS], dtype="string"), ["2", "3"]),
        ([pd.NA, pd.NaT, np.float32("nan"), None, TEXTS[0]], ["5"]),
        ((text for text in TEXTS), ["1", "2"]),
        (pd.DataFrame({"text": [pd.NA, TEXTS[0]]}), ["2"]),
        (pd.DataFrame([["a", 1, 2, TEXTS[0]]], columns=["id", "n", "n", "text"]), ["a"]),
        (pd.DataFrame({("id", ""): ["a"], ("paper", "text"): TEXTS[:1], (1, 2): [3]}), ["a"]),
    ],
)
def test_ids_and_missing_values(source, ids):
    assert documents(source) == ids


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"a": Path("a.txt")}, "'a' is a path"),
        ({"text": TEXTS}, "DataFrame for a table"),
        ([np.array(TEXTS)], "1 is ndarray"),
        (None, "cannot read NoneType"),
        (pd.DataFrame([TEXTS], columns=["text", "text"]), "several columns 'text'"),
        (pd.DataFrame({("a", "text"): TEXTS, ("b", "text"): TEXTS}), "'a.text', 'b.text'"),
    ],
)
def test_unclear_input_is_refused(source, message):
    with pytest.raises(UsageError, match=message):
        documents(source)


def test_a_spark_frame_may_repeat_a_name_that_is_not_read(spark):
    frame = spark.createDataFrame([("a", 1, 2, TEXTS[0])], ["id", "n", "n", "text"])
    assert {row.document for row in termloom.keywords(frame, metric="rake").collect()} == {"a"}


FORKS = """
import multiprocessing, termloom

def in_a_fork():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            print(pool.apply_async(first_term).get(60))
        except termloom.TermloomError as error:
            print(error)

def first_term():
    return termloom.extract(["The heat pump is quiet."], metric="c_value")["term"][0]

termloom.extract  # Polars is imported, as in Airflow's scheduler, but has run nothing
in_a_fork()
first_term()
in_a_fork()
print(first_term())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not fork by default")
def test_a_fork_works_unless_polars_has_run_and_then_says_to_spawn():
    early, late, parent = subprocess.check_output([sys.executable, "-c", FORKS], text=True).split(
        "\n", 2
    )
    assert early == parent.strip() == "heat pump"
    assert 'get_context("spawn")' in late


def test_a_run_on_local_files_imports_no_http_client(tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS[0])
    command = [sys.executable, "-X", "importtime", "-m", "termloom", "extract", tmp_path]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert imported & {"polars", "httpx", "tenacity", "aiohttp"} == {"polars"}
