import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.text.joined import Joined


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("aé語𠀀 ", max_size=6), min_size=1, max_size=8))
def test_a_run_is_its_pieces_joined(pieces):
    first, last = np.triu_indices(len(pieces))
    runs = Joined(pl.Series(pieces)).runs(first, last).to_list()
    assert runs == ["".join(pieces[a : b + 1]) for a, b in zip(first, last, strict=True)]
