import polars as pl
import pytest

from termloom.engines.binary_cells import cut_cells, edges_of, join_cells


@pytest.mark.parametrize("values", [[], [b""], [b"a"], [b"ab", b"", b"\x00" * 40, b"c"]])
def test_cutting_undoes_joining(values):
    cells = pl.Series([b"sliced off", *values], dtype=pl.Binary)[1:]
    data = join_cells(cells)
    assert data.tobytes() == b"".join(values)
    assert cut_cells(data, edges_of(cells.bin.size())).to_list() == values
