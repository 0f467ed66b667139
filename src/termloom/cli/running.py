"""What the commands that rank a corpus share: progress, warnings and the closing summary."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING, Any

from termloom.cli.output import Output
from termloom.cli.progress_bar import progress_bar

if TYPE_CHECKING:
    import polars as pl

    from termloom.config.options import Options
    from termloom.pipeline.ingest import Ingested

SCREEN_ROWS = 30


@dataclass(frozen=True)
class Running:
    began: float = field(default_factory=monotonic)

    def compute(
        self, job: Callable[..., Any], source: Any, options: Any
    ) -> "tuple[Any, pl.DataFrame]":
        """The result of `job(source, options, engine)`, and its rows."""
        from termloom.engines.choice import choose_engine

        engine = choose_engine(options.engine)
        with progress_bar():
            result = job(source, options, engine)
            rows = engine.collect(result.rows)
        for warning in result.warnings:
            say(warning)
        return result, rows

    def summarise(self, *facts: str) -> None:
        say("; ".join([*facts, f"{monotonic() - self.began:.1f} s"]))


def default_top(destination: Output) -> str:
    on_screen = destination.format == "table" and destination.path is None
    return str(SCREEN_ROWS) if on_screen else "all"


def reading_facts(reading: "Ingested", options: "Options") -> list[str]:
    facts = [f"{len(reading.set_aside):,} set aside"] if reading.set_aside else []
    if reading.other_languages:
        facts.append(f"{reading.other_languages.amount} in other languages left out")
    if reading.superseded:
        facts.append(f"{count(reading.superseded, 'PubMed record')} revised or deleted later")
    if reading.duplicates:
        fate = "dropped" if options.dedupe else "kept (--dedupe drops them)"
        facts.append(f"{count(reading.duplicates, 'identical text')} {fate}")
    return facts


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say(line: str) -> None:
    """Tell the user, and keep standard output for results."""
    print(line, file=sys.stderr)
