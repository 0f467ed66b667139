"""`termloom extract`: the stages up to one ranked list, in memory."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import narwhals as nw

from termloom.config.options import Options
from termloom.engines import Engine, count_rows
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics import DEFAULT_METRIC, METRICS
from termloom.methods.terms.options import ExtractOptions
from termloom.pipeline.ingest import Ingested, Reader, ingest
from termloom.pipeline.preprocess import load_evidence, preprocess
from termloom.pipeline.reference import count_reference
from termloom.pipeline.score import score, score_table
from termloom.pipeline.workspace import MemoryWorkspace
from termloom.text.preloading import preload

if TYPE_CHECKING:
    from termloom.glossary.extracted_glossary import ExtractedGlossary
    from termloom.pipeline.translate import Translated

FEWEST_AUTO_ROWS = 10


@dataclass(frozen=True)
class Extraction:
    rows: nw.LazyFrame
    reading: Ingested
    evidence: Evidence
    min_frequency: int
    warnings: list[str]
    translated: "Translated | None" = None
    reviewed: "ExtractedGlossary | None" = None  # with a glossary; `rows` are then as ranked


def preprocessed(
    read: Reader, options: Options, engine: Engine, *, examples: bool = True
) -> MemoryWorkspace:
    """A workspace that is ready for any metric."""
    if engine.in_process and not options.tagger:
        preload(options.language_code)
    workspace = MemoryWorkspace(options, engine)
    ingest(workspace, read)
    preprocess(workspace, examples=examples)
    count_reference(workspace)
    return workspace


def extract_terms(
    read: Reader, options: ExtractOptions, engine: Engine, *, examples: bool = True
) -> Extraction:
    """Without `examples` it is quicker, but its evidence can give no example sentences."""
    if not options.glossary:
        return _ranked(read, options, engine, examples)[0]
    # Imported here, so that a run without a glossary starts no slower.
    from termloom.glossary.extracted_glossary import ExtractedGlossary, ReviewedFile

    # The file comes first, so that a fault in it wastes no long run.
    file = ReviewedFile.read(options.glossary, options.language_code, options.target)
    result, top = _ranked(read, options, engine, examples=True)
    terms = ExtractedGlossary.of(result.evidence, engine.collect(result.rows))
    reviewed = terms.reviewed(file, top, accepted=options.accepted)
    rows, warnings = engine.frame(reviewed.ranked), [*result.warnings, *reviewed.notes]
    return replace(result, rows=rows, warnings=warnings, reviewed=reviewed)


def extract_rows(read: Reader, options: ExtractOptions, engine: Engine) -> Extraction:
    """As `extract_terms`, with what a glossary says in the rows themselves."""
    result = extract_terms(read, options, engine, examples=False)
    return replace(result, rows=engine.frame(result.reviewed.rows())) if result.reviewed else result


def _ranked(
    read: Reader, options: ExtractOptions, engine: Engine, examples: bool
) -> tuple[Extraction, int | None]:
    """The extraction, and the last rank that was asked for.

    With a glossary the extraction holds all terms, since the glossary may name any of them.
    """
    metric, top = METRICS[options.metric], options.top if isinstance(options.top, int) else None
    workspace = preprocessed(read, options, engine, examples=examples)
    scored = score(
        workspace, metric.name, None if options.glossary else top, signals=options.explain
    )
    rows = workspace.load(score_table(metric.name))
    if options.top == "auto":
        # Only the default metric has a threshold (a score above 0). The number of terms that pass
        # it sets the length of the list, whichever metric ranks the list.
        if metric.name != DEFAULT_METRIC:
            score(workspace, DEFAULT_METRIC, signals=False)
        likely = workspace.load(score_table(DEFAULT_METRIC)).filter(
            nw.col("score") > 0, nw.col("frequency") >= scored.min_frequency
        )
        top = max(count_rows(likely, engine), FEWEST_AUTO_ROWS)
        rows = rows if options.glossary else rows.filter(nw.col("rank") <= top)
    reading = workspace.result(Ingested)
    warnings = [*reading.warnings, *scored.notes]
    if options.definitions:
        # Imported here, so that a run without them starts no slower.
        from termloom.pipeline.definitions import define_terms, with_definitions

        warnings += define_terms(workspace).notes
        rows = with_definitions(rows, workspace)
    translated = None
    if options.target:
        from termloom.pipeline.translate import translate, with_translations

        translated = translate(workspace)
        rows = with_translations(rows, workspace)
        warnings += translated.notes
    evidence = load_evidence(workspace)
    rows = rows.sort("rank")
    return Extraction(rows, reading, evidence, scored.min_frequency, warnings, translated), top
