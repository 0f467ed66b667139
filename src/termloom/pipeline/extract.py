"""One whole extraction, with no lake and no MongoDB: what the command and the library run."""

from collections.abc import Callable
from dataclasses import dataclass

import narwhals as nw

from termloom import progress
from termloom.config.options import ExtractOptions, Options
from termloom.engines import Engine
from termloom.methods.terms import ranking
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.metrics import METRICS, find_metric, termhood
from termloom.pipeline.reference import scored_by
from termloom.pipeline.tagging import confirm_language, tagged_evidence
from termloom.sources import Reading

FEWEST_AUTO_ROWS = 10

Reader = Callable[[Options, Engine], Reading]


@dataclass(frozen=True)
class Extraction:
    rows: nw.LazyFrame
    reading: Reading
    evidence: Evidence
    min_frequency: int

    def warnings(self) -> list[str]:
        return [*map(str, self.reading.set_aside), *self.evidence.notes]


def gather_evidence(read: Reader, options: Options, engine: Engine) -> tuple[Reading, Evidence]:
    # Wrong settings are found before the reading, which may be long.
    matcher = Matcher.from_options(options)
    progress.begin("Reading")
    reading = read(options, engine)
    confirm_language(reading.documents, options, engine)
    evidence = tagged_evidence(reading.documents, matcher, options, engine)
    progress.begin("Counting")
    return reading, evidence


def extract_terms(read: Reader, options: ExtractOptions, engine: Engine) -> Extraction:
    reading, evidence = gather_evidence(read, options, engine)
    metric = find_metric(options.metric)
    default = max(evidence.totals.default_min_frequency, metric.min_frequency)
    min_frequency = options.min_frequency or default
    evidence.min_frequency = min_frequency
    scored = ranking.shown(scored_by(metric, evidence), evidence, min_frequency)
    top = options.top if isinstance(options.top, int) else None
    if options.top == "auto":
        judged = scored = engine.keep(scored)
        if metric.name != "termhood":
            judged = ranking.shown(
                scored_by(METRICS["termhood"], evidence), evidence, min_frequency
            )
        likely = engine.collect(judged.filter(nw.col("score") > 0).select(nw.len())).item()
        top = max(likely, FEWEST_AUTO_ROWS)
    extra = list(termhood.SIGNALS) if options.explain else []
    rows = ranking.rank(scored, top, extra).sort("rank")
    return Extraction(rows, reading, evidence, min_frequency)
