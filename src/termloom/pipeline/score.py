"""The stage that ranks the candidates by one metric, into the table `scores/METRIC`."""

from dataclasses import dataclass

import narwhals as nw

from termloom.engines import count_rows
from termloom.methods.terms import ranking
from termloom.methods.terms.metrics import find_metric
from termloom.methods.terms.metrics.contrast import reference_columns, with_reference_frequency
from termloom.pipeline.preprocess import Preprocessed, load_evidence
from termloom.pipeline.reference import CountedReference
from termloom.pipeline.workspace import StageResult, Workspace


@dataclass(frozen=True)
class Scored(StageResult):
    NAME = "score-{}"

    rows: int
    min_frequency: int
    notes: list[str]  # what the user should know about this ranking
    too_rare: int = 0  # the candidates that other metrics show and this one hides


def score(
    workspace: Workspace, metric_name: str, top: int | None = None, *, signals: bool = True
) -> Scored:
    metric, counted = find_metric(metric_name), workspace.result(Preprocessed)
    usual = counted.min_frequency
    min_frequency = workspace.options.min_frequency or max(usual, metric.min_frequency)
    evidence = load_evidence(workspace, min_frequency)
    visible = evidence.visible(with_reference_frequency(metric.score(evidence), evidence))
    extra = [*reference_columns(evidence), *(metric.signals if signals else ())]
    workspace.save(score_table(metric.name), ranking.rank(visible, top, extra))
    rows = workspace.serve_ranking(metric.name, workspace.load(score_table(metric.name)))

    too_rare = 0
    if min_frequency > usual:
        rare = evidence.candidates.filter(nw.col("frequency") < min_frequency)
        too_rare = count_rows(evidence.visible(rare, usual), workspace.engine)
    reference = workspace.find(CountedReference)
    notes = [*(reference.notes if reference else []), *metric.caveats(counted.documents)]
    return workspace.record(Scored(rows, min_frequency, notes, too_rare), metric.name)


def score_table(metric_name: str) -> str:
    return f"scores/{metric_name}"
