"""Measuring a run's candidates: whether their counts are possible, and all of them are stored."""

import narwhals as nw

from termloom.engines import Engine
from termloom.pipeline.checks import Measurements, count, first_rows


def measure_candidates(
    engine: Engine, candidates: nw.LazyFrame, *, documents: int, shown: int, stored: int
) -> Measurements:
    """`shown` is the number that no setting hides, and `stored` the number in MongoDB."""
    f, n = nw.col("frequency"), nw.col("documents")
    blank = [nw.col(name).fill_null("").str.strip_chars() == "" for name in ("key", "term")]
    faults = {
        "n_above_f": n > f,
        "n_above_corpus": n > documents,
        "incomplete": blank[0] | blank[1] | (f.fill_null(0) < 1) | (n.fill_null(0) < 1),
    }
    totals = candidates.select(
        candidates=nw.len(),
        keys=nw.col("key").n_unique(),
        **{name: count(fault) for name, fault in faults.items()},
    )
    row = engine.collect(totals).fill_null(0).row(0, named=True)
    row["repeated_keys"] = row["candidates"] - row.pop("keys")
    row |= {"shown": shown, "not_stored": shown - stored}

    faults["repeated_keys"] = nw.col("key").is_duplicated()
    examples = {
        name: first_rows(engine, candidates.filter(fault), "key", "term", "frequency", "documents")
        for name, fault in faults.items()
        if row[name]
    }
    return Measurements([row], examples)
