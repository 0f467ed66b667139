"""Parquet as pandas, Arrow and Spark save it."""

import uuid

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from termloom.errors import TermloomError
from tests.saved_files import as_parquet, reading, save, table, texts

TEXTS = ["The heat pump is old.", "A gas boiler hums all day."]
OTHER_COLUMNS = {
    "image": [b"\xff\xd8\xff"] * 2,
    "picture": [{"bytes": b"\xff\xd8", "path": "a.jpg"}] * 2,
    "embedding": [[0.5] * 50] * 2,
    "far": pa.array([2**62, 0], pa.timestamp("us")),
    "india": pa.array([1, 0], pa.timestamp("ns", "+05:30")),
    "id": pa.array([uuid.UUID(int=2**127).bytes] * 2, pa.uuid()),
    "__index_level_0__": ["a row with a label", "and one more of them"],
}


@pytest.mark.parametrize("name", OTHER_COLUMNS)
def test_columns_that_hold_no_text_do_no_harm(tmp_path, name):
    pq.write_table(pa.table({"findings": TEXTS, name: OTHER_COLUMNS[name]}), tmp_path / "a.parquet")
    assert texts(tmp_path) == TEXTS


@pytest.mark.parametrize("name", ["a.pq", "a.parq", "a.parquet.gz", "a.parquet.gzip"])
def test_usual_names_and_categories(tmp_path, name):
    pd.DataFrame({"text": TEXTS}, dtype="category").to_parquet(tmp_path / name, compression="gzip")
    assert texts(tmp_path) == TEXTS


def test_nested_fields_are_named_as_in_json(tmp_path):
    paper = {"title": "Pumps", "abstract": TEXTS[0], "venue": {"name": "Plumbing"}}
    path = save(tmp_path, "a.parquet", as_parquet([{"paper": paper}]))
    assert texts(path) == [f"Pumps\n\n{TEXTS[0]}"]
    assert texts(path, text_column="paper.venue.name") == ["Pumps\n\nPlumbing"]


def test_a_job_s_own_files_are_no_documents(tmp_path):
    save(tmp_path, "year=2024/part-0.parquet", as_parquet({"text": TEXTS}))
    for name in ("_SUCCESS", "_common_metadata", "_committed_123", "_started_123"):
        save(tmp_path, name, '{"added": ["part-0.parquet"], "removed": []}')
    assert texts(tmp_path) == TEXTS
    assert not reading(tmp_path).set_aside


def test_every_row_is_read_once(tmp_path):
    rows = {"id": range(3_000), "text": [f"pump {number}" for number in range(3_000)]}
    found = table(save(tmp_path, "a.parquet", as_parquet(rows)))
    assert sorted(found["id"].cast(int)) == list(rows["id"])
    assert (found["text"] == "pump " + found["id"]).all()


@pytest.mark.parametrize(("rows", "words"), [(100_000, 100_000), (10_000_000, 1)])
def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, rows, words):
    column = pa.DictionaryArray.from_arrays(
        pa.repeat(pa.scalar(0, pa.int8()), rows), ["a " * words]
    )
    pq.write_table(pa.table({"text": column}), tmp_path / "a.parquet")
    with pytest.raises(TermloomError, match=r"unpacks to over 100 times its size.*as CSV"):
        reading(tmp_path)
