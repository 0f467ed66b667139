"""`termloom extract`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from termloom.cli.options import EngineFlag, PathsArgument, named_files, with_options
from termloom.cli.output import (
    FORMATS,
    GLOSSARY_FORMATS,
    GlossaryFormatFlag,
    Output,
    OutputFlag,
)
from termloom.cli.overwriting import check_output
from termloom.cli.running import SCREEN_ROWS, Running, count, default_top, reading_facts
from termloom.cli.writing import writing
from termloom.errors import TermloomError, UsageError
from termloom.methods.terms.metrics import DEFAULT_METRIC, METRICS

if TYPE_CHECKING:
    import polars as pl

    from termloom.glossary import Heading
    from termloom.pipeline.extract import Extraction

TABLE_COLUMNS = ("rank", "term", "score", "frequency", "documents", "acronyms")
REPORT_ROWS = 1_000
REPORT_EXAMPLES = 3


@with_options()
def extract(
    paths: PathsArgument,
    settings: dict[str, Any],
    metric: Annotated[str, Option(metavar="NAME", help=", ".join(METRICS) + ".")] = DEFAULT_METRIC,
    top: Annotated[
        str | None,
        Option(metavar="N|all|auto", help=f"{SCREEN_ROWS} in a table on screen, else all."),
    ] = None,
    format: GlossaryFormatFlag = None,
    output: OutputFlag = None,
    report: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="Also write a page of terms and example sentences."),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Add each signal's share of termhood.")
    ] = False,
    definitions: Annotated[
        bool, Option("--definitions", help="Quote the definitions that the text gives.")
    ] = False,
    engine: EngineFlag = "local",
) -> None:
    """Rank the terms of a corpus."""
    from termloom.glossary.row_formats import with_translation_columns
    from termloom.methods.terms.definitions import with_best_definition
    from termloom.methods.terms.options import ExtractOptions
    from termloom.methods.terms.tables import TERMS
    from termloom.pipeline.extract import extract_terms
    from termloom.sources import read_documents

    running = Running()
    inputs = [*paths, *named_files(settings)]
    destination = Output.choose(format, output, inputs, GLOSSARY_FORMATS)
    if report:
        check_output(report, inputs)
        if output and output.resolve() == report.resolve():
            raise UsageError("--report and --output name one file; give each its own")
    if explain and destination.format not in FORMATS:
        raise UsageError(f"{destination.format} has no place for signals; leave out --explain")
    # Unless the user says how many, the report and the output each have their own default.
    listed = None if top or default_top(destination) == "all" else SCREEN_ROWS
    reported = None if top else REPORT_ROWS
    top = top or (str(REPORT_ROWS) if report and listed else default_top(destination))
    settings = {**settings, "definitions": definitions}
    options = ExtractOptions.parse(
        {**settings, "metric": metric, "top": top, "engine": engine, "explain": explain}
    )
    result, rows = running.compute(extract_terms, partial(read_documents, paths), options)
    if rows.is_empty():
        raise TermloomError(
            f"no term was found at a minimum frequency of {result.min_frequency}; "
            "check the documents, --min-frequency, --min-words and --filters"
        )
    if report:
        _write_report(result, rows[:reported], paths, report, options.metric)
    rows = rows[:listed]
    if destination.format in FORMATS:
        if definitions and destination.format != "jsonl":
            rows = with_best_definition(rows)
        if options.target and destination.format != "jsonl":
            rows = with_translation_columns(rows)
        added = (name for name in rows.columns if name not in TERMS)
        destination.write(rows, [*TABLE_COLUMNS, *added])
    else:
        _write_glossary(result, rows, paths, destination)
    running.summarise(*_facts(result, options.metric, len(rows)))


def _write_glossary(
    result: "Extraction", rows: "pl.DataFrame", paths: list[str], destination: Output
) -> None:
    from termloom.glossary.extracted import extracted_articles
    from termloom.glossary.writing import write_glossary

    articles = extracted_articles(result.evidence, rows, examples=1)
    with destination.opened() as file:
        write_glossary(articles, _heading(result, paths), destination.format, file)


def _write_report(
    result: "Extraction", rows: "pl.DataFrame", paths: list[str], report: Path, metric: str
) -> None:
    from termloom.glossary.extracted import extracted_articles
    from termloom.glossary.report import as_report

    articles = extracted_articles(result.evidence, rows, REPORT_EXAMPLES)
    summary = "; ".join(_facts(result, metric, len(rows)))
    with writing(report) as file:
        file.writelines(
            text.encode() for text in as_report(articles, _heading(result, paths), summary)
        )


def _heading(result: "Extraction", paths: list[str]) -> "Heading":
    from termloom.glossary import Heading
    from termloom.sources.locations import redacted

    # A URL may hold a password, and a glob or a pipe has no name to give.
    source = Path(paths[0])
    name = source.resolve().name.partition(".")[0] if len(paths) == 1 and source.exists() else ""
    name = redacted(name)  # a file's name need not be UTF-8
    return Heading(name or "the corpus", result.evidence.language.code, name)


def _facts(result: "Extraction", metric: str, rows: int) -> list[str]:
    evidence = result.evidence
    return [
        f"{count(rows, 'term')} by {metric} from {count(evidence.document_count, 'document')}, "
        f"{count(evidence.word_count, 'word')}",
        f"minimum frequency {result.min_frequency}",
        *reading_facts(result.reading, evidence.options),
        *_translation_facts(result),
    ]


def _translation_facts(result: "Extraction") -> list[str]:
    if not (found := result.translated):
        return []
    return [
        f"{count(found.terms, 'term')} translated from {count(found.units, 'unit')}",
        f"{found.inconsistent:,} inconsistent",
    ]
