import random
from itertools import combinations

import polars as pl

from termloom.engines.local import LocalEngine
from termloom.methods.terms.candidates import nesting
from tests.engines.test_parity import evidence_of


def long_compounds(engine):
    words = random.Random(0).choices(["pump", "valve", "tank", "motor", "water"], k=120)
    return evidence_of([" ".join(words)], engine, max_words=12)


def test_containers_equal_a_search_of_every_candidate():
    engine = LocalEngine(batch_rows=100)
    rows = engine.collect(long_compounds(engine).candidates)
    assert rows["words"].max() == 12
    around = {key: [] for key in rows["key"]}
    for key, frequency in rows["key", "frequency"].rows():
        words = key.split()
        runs = {" ".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)}
        for run in (runs - {key}) & around.keys():
            around[run].append(frequency)
    assert rows["containers", "container_frequency", "nested"].rows() == [
        (len(found), sum(found), bool(found)) for found in around.values()
    ]


def test_tallies_take_a_bounded_number_of_rows(monkeypatch):
    monkeypatch.setattr(nesting, "_BUCKETS", 8)
    counts = LocalEngine().collect(long_compounds(LocalEngine()).uses.counts())
    assert nesting._with_tallies(counts).filter(pl.col("concept").is_null()).height == 8
