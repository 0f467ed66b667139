import polars as pl
import pytest
from polars.testing import assert_frame_equal

from termloom import TermloomError
from termloom.engines import arrow_shuffle

ROWS = pl.DataFrame({"number": range(3_000)}).with_columns(
    word=pl.format("word {}", pl.col("number") % 97),
    forms=pl.concat_list(pl.format("a long enough spelling {}", "number")),
)


def sent():
    return pl.concat(arrow_shuffle.to_blocks("word", 16, ROWS.iter_slices(250))).sort("bucket")


def test_every_row_arrives_in_the_batch_of_its_group(monkeypatch):
    monkeypatch.setattr(arrow_shuffle, "BATCH_BYTES", 20_000)
    batches = list(arrow_shuffle.from_blocks(sent().iter_slices(5)))
    assert len(batches) > 3
    assert sum(batch["word"].n_unique() for batch in batches) == 97
    assert_frame_equal(pl.concat(batches).sort("number"), ROWS)


def test_a_block_holds_only_its_own_text():
    assert sent()["rows"].bin.size().sum() < 2 * ROWS.estimated_size()


def test_executors_that_hash_differently_are_refused():
    with pytest.raises(TermloomError, match="one release of Polars"):
        list(arrow_shuffle.from_blocks([sent().with_columns(hash_signature=1)]))
