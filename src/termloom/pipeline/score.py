"""Rank a run's candidates by one metric, into the lake and its own MongoDB collection."""

from typing import Any

import narwhals as nw

from termloom.engines import Engine
from termloom.methods.terms import ranking
from termloom.methods.terms.metrics import find_metric, termhood
from termloom.pipeline.preprocess import stored_evidence
from termloom.pipeline.reference import scored_by
from termloom.pipeline.run import Run
from termloom.store.results import write_rows


def score(run: Run, engine: Engine, metric: str) -> dict[str, Any]:
    chosen = find_metric(metric)
    evidence = stored_evidence(run, engine)
    usual = run.note("preprocess")["min_frequency"]
    min_frequency = run.corpus.min_frequency or max(usual, chosen.min_frequency)
    evidence.min_frequency = min_frequency
    shown = ranking.shown(scored_by(chosen, evidence), evidence, min_frequency)
    table = run.table(f"scores/{chosen.name}")
    signals = list(termhood.SIGNALS) if chosen.name == "termhood" else []
    engine.write(ranking.rank(shown, extra=signals), table)
    rows = write_rows(
        engine, engine.read(table), run.mongo_uri, run.corpus.name, run.id, chosen.name
    )
    note: dict[str, Any] = {"rows": rows, "min_frequency": min_frequency, "notes": evidence.notes}
    if min_frequency > usual:
        others = ranking.shown(evidence.candidates, evidence, usual)
        rare = others.filter(nw.col("frequency") < min_frequency)
        note["too_rare"] = engine.collect(rare.select(nw.len())).item()
    run.lake.write_note(run.id, f"score-{chosen.name}", note)
    return note
