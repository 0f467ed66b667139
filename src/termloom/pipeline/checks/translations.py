"""Measuring a run's translations: how much of the corpus is aligned, and what that yields."""

from collections.abc import Sequence
from typing import Any

import narwhals as nw

from termloom.engines import Engine, count_rows
from termloom.pipeline.checks import EXAMPLE_ROWS, Measurements, first_rows
from termloom.pipeline.preprocess import Preprocessed
from termloom.pipeline.translate import Translated
from termloom.pipeline.workspace import Workspace
from termloom.sources.identity import file_and_id

# A unit is uneven if one side is longer than twice the other and a margin for short texts.
UNEVEN_TIMES, UNEVEN_CHARACTERS = 2, 20


def measure_translations(
    run: Workspace,
    *,
    top: Sequence[dict[str, Any]],
    stored_terms: int,
    stored_units: int,
    previous_units: int | None,
) -> Measurements:
    """`top` has the first metric's top terms. The `stored` numbers are MongoDB's."""
    engine, found, rows = run.engine, run.result(Translated), run.load("translations")
    documents = run.load("documents").filter(nw.col("part") == 0)
    unaligned = documents.join(run.load("units").select("doc"), on="doc", how="anti")
    unaligned = unaligned.select(document=file_and_id())
    unaligned_count = count_rows(unaligned, engine)
    uneven = _uneven(engine, run.load("units"))
    uneven_count = count_rows(uneven, engine)
    top_rows = rows.filter(nw.col("key").is_in([term["key"] for term in top] or [""]))
    translated = set(engine.collect(top_rows.select("key"))["key"])

    measured = {
        "units": found.units,
        "terms": found.terms,
        "not_stored": found.terms - stored_terms,
        "units_not_stored": found.units - stored_units,
        "unaligned_share": unaligned_count / run.result(Preprocessed).documents,
        "uneven_share": uneven_count / found.units,
        "units_ratio": found.units / previous_units if previous_units else None,
        "top_translated_share": len(translated) / len(top) if top else None,
        "inconsistent_share": found.inconsistent / found.terms if found.terms else None,
        "notes": len(found.notes),
    }
    untranslated = [term for term in top if term["key"] not in translated]
    examples = {
        "unaligned_share": first_rows(engine, unaligned, "document") if unaligned_count else [],
        "uneven_share": first_rows(engine, uneven, "text", "translation") if uneven_count else [],
        "top_translated_share": [
            {"term with no translation": term["term"], "rank": term["rank"]}
            for term in untranslated[:EXAMPLE_ROWS]
        ],
        "notes": [{"note": note} for note in found.notes[:EXAMPLE_ROWS]],
    }
    return Measurements([measured], examples)


def _uneven(engine: Engine, units: nw.LazyFrame) -> nw.LazyFrame:
    """The units whose sides differ too much in length, as they do when a column has slipped."""
    source, target = (
        nw.col(side).str.len_chars().cast(nw.Int64) for side in ("text", "translation")
    )
    totals = engine.collect(units.select(source.sum(), target.sum())).row(0)
    # Languages differ in length, so the target's is measured in the source's characters.
    scaled = target * (totals[0] / totals[1])
    return units.filter(
        (scaled > UNEVEN_TIMES * source + UNEVEN_CHARACTERS)
        | (source > UNEVEN_TIMES * scaled + UNEVEN_CHARACTERS)
    )
