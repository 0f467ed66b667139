import polars as pl
import pytest

from termloom import TermloomError
from termloom.engines import memory
from termloom.engines.local import LocalEngine


def test_a_corpus_past_memory_is_refused_before_it_is_all_read(monkeypatch):
    assert memory.available_memory() > 10**8
    monkeypatch.setattr(memory, "available_memory", lambda: 10**9)
    table = pl.DataFrame({"text": ["word " * 2_000_000]})
    with pytest.raises(TermloomError, match=r"over 50 MB.*--engine spark"):
        LocalEngine().map_tasks(range(100), lambda _: [table], table.schema)
