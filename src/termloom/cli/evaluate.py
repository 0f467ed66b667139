"""`termloom evaluate`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from termloom.cli.output import FormatFlag, Output, OutputFlag


def evaluate(
    gold: Annotated[Path, Option(metavar="FILE", help="The right terms: a list, a table or TBX.")],
    run: Annotated[
        str,
        Argument(metavar="RUN", help="JSON Lines, CSV or TSV of extract, or a list; - for a pipe."),
    ] = "-",
    format: FormatFlag = None,
    output: OutputFlag = None,
) -> None:
    """Score a ranked list of terms against a gold list."""
    import polars as pl

    from termloom.methods.terms import evaluation
    from termloom.pipeline.word_lists import read_word_list
    from termloom.sources.text_files import decode, read_text

    destination = Output.choose(format, output, [run, str(gold)])
    terms = read_word_list(gold)
    ranked = decode("the run", sys.stdin.buffer.read()) if run == "-" else read_text(Path(run))
    figures = evaluation.evaluate(evaluation.ranked_forms(ranked), terms)
    destination.write(pl.DataFrame([figures]))
