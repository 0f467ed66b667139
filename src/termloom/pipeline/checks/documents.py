"""Measuring a run's documents: empty, duplicate, foreign, garbled, set aside, and how many."""

from collections import Counter
from functools import partial

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.pipeline.checks import Measurements, count, first_rows
from termloom.pipeline.checks.passages import SIGNS, passage_signs
from termloom.pipeline.ingest import Ingested

# A document is garbled if it has this many marks of bad decoding, and this many per character.
GARBLED_MARKS, GARBLED_DENSITY = 3, 0.005
# A corpus smaller than this may shrink by any share.
SMALL_CORPUS = 20
EMPTY_FILES = 50  # the most that a report lists

DESCRIBED = ("id", "source", "excerpt", "garbage", "language")
FAULTS = {
    "empty": nw.col("visible") == 0,
    "foreign": nw.col("foreign") * 2 > nw.col("characters"),
    "garbled": (nw.col("marks") >= GARBLED_MARKS)
    & (nw.col("marks") >= nw.col("characters") * GARBLED_DENSITY),
    "duplicate": nw.col("copies") > 1,
}
SHOWN = {
    "foreign": ("id", "language", "excerpt"),
    "garbled": ("id", "garbage"),
    "duplicate": ("excerpt", "id", "copies"),
}


def measure_documents(
    engine: Engine,
    passages: nw.LazyFrame,
    ingest: Ingested,
    *,
    language: str,
    previous: int | None,
    accept_loss: bool,
) -> Measurements:
    """`previous` is the base run's number of documents."""
    documents = engine.keep(_by_document(engine, passages, language))
    totals = documents.select(
        rows=nw.len(),
        repeats=count(nw.col("doc") != nw.col("original")),
        **{name: count(fault) for name, fault in FAULTS.items()},
    )
    found = engine.collect(totals).fill_null(0).row(0, named=True)
    examples = {
        f"{name}_share": first_rows(engine, documents.filter(FAULTS[name]), *columns)
        for name, columns in SHOWN.items()
        if found[name]
    }
    empty = Counter(ingest.empty_files)
    if found["empty"]:
        blank = first_rows(engine, documents.filter(FAULTS["empty"]), "source")
        empty.update(row["source"] for row in blank)
    examples["empty_share"] = [
        {"file": file, "empty documents": number} for file, number in empty.most_common(EMPTY_FILES)
    ]

    if left_out := ingest.other_languages:
        examples["other_language_share"] = [file._asdict() for file in left_out.files]

    size = found["rows"] - found["empty"]
    guarded = previous is not None and previous >= SMALL_CORPUS and not accept_loss
    set_aside = len(ingest.set_aside)
    row = {
        "documents": size,
        "empty_share": _share(found["empty"] + ingest.empty, found["rows"] + ingest.empty),
        "duplicate_share": _share(found["repeats"], size),
        "foreign_share": _share(found["foreign"], size),
        "other_language_share": left_out.share if left_out else 0.0,
        "garbled_share": _share(found["garbled"], size),
        # An archive is one file but may have many members set aside, so cap the share at 1.
        "set_aside_share": _share(set_aside, max(ingest.files, set_aside)),
        "volume_ratio": _share(size, previous),
        "lost_share": _share(max(0, (previous or 0) - size), previous) if guarded else None,
    }
    return Measurements([row], examples)


def _by_document(engine: Engine, passages: nw.LazyFrame, language: str) -> nw.LazyFrame:
    read = passages.select("doc", "part", "passage", "id", "source", "text")
    signs = engine.map_batches(read, partial(passage_signs, language), SIGNS, text="text")
    summed = [name for name, kind in SIGNS.items() if kind == pl.Int64 and name != "doc"]
    documents = signs.group_by("doc").agg(nw.col(*summed).sum(), nw.col(*DESCRIBED).min())
    same_text = ("hash_high", "hash_low", "characters")
    return documents.with_columns(
        copies=nw.col("doc").count().over(same_text), original=nw.col("doc").min().over(same_text)
    )


def _share(part: int, whole: int | None) -> float | None:
    return part / whole if whole else None
