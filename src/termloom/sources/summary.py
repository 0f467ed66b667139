"""What reading found in each file, and whether a run can go on with that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import narwhals as nw

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.errors import TermloomError, UsageError


class SetAside(NamedTuple):
    source: str
    reason: str

    def __str__(self) -> str:
        return f"Set aside {self.source}: {self.reason}"


@dataclass
class Outcome:
    """What one file gave."""

    documents: int = 0
    characters: int = 0
    empty: int = 0
    citations: int = 0  # records and deletions in PubMed XML
    web_pages: int = 0
    sources: list[str] = field(default_factory=list)  # its own name, or its members'
    categories: list[str] = field(default_factory=list)
    faults: list[tuple[str, str]] = field(default_factory=list)


def summarise(parsed: nw.LazyFrame, engine: Engine) -> dict[str, Outcome]:
    # A document is counted by its first passage. The others only add their characters.
    text = nw.col("text")
    groups = (
        parsed.with_columns(
            is_first=nw.col("part") == 0,
            empty=text == "",
            is_page=~nw.col("site").is_null(),
            characters=text.str.len_chars().cast(nw.Int64),
        )
        .group_by("is_first", "file", "source", "category", "fault", "empty", "deleted", "is_page")
        .agg(
            rows=nw.len(),
            line=nw.col("line").min(),
            citations=nw.col("pmid").count(),
            characters=nw.col("characters").sum(),
        )
    )
    outcomes: dict[str, Outcome] = {}
    table = engine.collect(groups).sort("source", "line", "fault", "category")
    for is_first, file, *row, characters in table.iter_rows():
        source, category, fault, empty, deleted, is_page, rows, line, citations = row
        outcome = outcomes.get(file) or outcomes.setdefault(file, Outcome())
        outcome.characters += characters or 0
        if not is_first:
            continue
        if category is not None and category not in outcome.categories:
            outcome.categories.append(category)
        if fault and line is not None:
            outcome.faults.append((source, at_lines(line, rows, fault)))
        elif fault:
            outcome.faults.append((source, fault))
        elif not empty:
            outcome.documents += rows
        elif not deleted:
            outcome.empty += rows
        outcome.citations += citations
        outcome.web_pages += rows * is_page
        if (citations or not empty) and source not in outcome.sources[-1:]:
            outcome.sources.append(source)
    return outcomes


def at_lines(first: int, count: int, fault: str) -> str:
    more = f" and {count - 1:,} more" if count > 1 else ""
    return f"line {first}{more}: {fault}"


def set_aside_in(outcomes: Iterable[Outcome]) -> list[SetAside]:
    return sorted(SetAside(*fault) for outcome in outcomes for fault in outcome.faults)


def require_usable(outcomes: Sequence[Outcome], options: Options, where: str) -> None:
    set_aside = set_aside_in(outcomes)
    if set_aside:
        more = f" ({len(set_aside) - 1:,} more set aside)" if len(set_aside) > 1 else ""
        # Files of other kinds are seldom the ones that the user meant.
        source, reason = min(set_aside, key=lambda entry: "no reader" in entry.reason)
        first = f"{source}: {reason}{more}"
    if not any(outcome.documents for outcome in outcomes):
        if set_aside:
            raise TermloomError(f"no document could be read: {first}")
        raise TermloomError(f"there is no text in {where}; give documents that hold some")
    if options.strict and set_aside:
        raise TermloomError(f"--strict stopped at {first}")
    categories = {name for outcome in outcomes for name in outcome.categories}
    for name in options.text_column if categories & set(options.text_column) else ():
        if name not in categories:
            raise UsageError(f"no table has a column {name!r}; check --text-column")
