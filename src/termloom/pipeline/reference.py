"""The stage that counts the user's reference, which may be a frequency list or a corpus."""

from dataclasses import dataclass
from pathlib import Path

import narwhals as nw
import polars as pl

from termloom.config.options import Options
from termloom.errors import TermloomError
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.candidates.reference import Reference, listed_reference
from termloom.methods.terms.candidates.uses import Uses
from termloom.methods.word_lists import term_keys
from termloom.pipeline.tagging import find_occurrences
from termloom.pipeline.word_lists import ReadLists, read_entries
from termloom.pipeline.workspace import StageResult, Workspace
from termloom.sources import read_documents
from termloom.text.languages import find_language

_LIST_ENDINGS = ("", ".txt", ".tsv", ".csv", ".freq")
_TERM = r"(?P<term>[^\t]{1,80}?)"
_COUNT = r"(?P<count>\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)"
_GAP = r'["\t,; ]+'
# A title and a header may stand above a list.
_HEADER_LINES = 3


@dataclass(frozen=True)
class CountedReference(StageResult):
    NAME = "reference"

    words: float
    knows_phrases: bool
    notes: list[str]


def count_reference(workspace: Workspace) -> CountedReference | None:
    """Save the table `reference`, if the options name one."""
    source = workspace.options.reference
    if source is None:
        return None
    listed = _frequency_list(Path(source))
    found, notes = (
        _corpus(workspace, source) if listed is None else (_listed(workspace, listed), [])
    )
    workspace.save("reference", found.counts)
    return workspace.record(CountedReference(found.words, found.knows_phrases, notes))


def load_reference(workspace: Workspace) -> Reference | None:
    counted = workspace.find(CountedReference)
    if counted is None:
        return None
    return Reference(workspace.load("reference"), counted.words, counted.knows_phrases)


def _listed(workspace: Workspace, listed: pl.DataFrame) -> Reference:
    keys = term_keys(listed["term"], find_language(workspace.options.language_code))
    single = listed["count"].filter(~listed["term"].str.contains(" ", literal=True))
    words = float(single.sum() or listed["count"].sum())
    if not words:
        raise TermloomError(f"every count in {workspace.options.reference} is 0; check it")
    return listed_reference(keys, listed["count"], words, workspace.engine)


def _frequency_list(path: Path) -> pl.DataFrame | None:
    if not path.is_file() or path.suffix.lower() not in _LIST_ENDINGS:
        return None
    lines = read_entries(path)
    for shape in (f"^{_TERM}{_GAP}{_COUNT}$", f"^{_COUNT}{_GAP}{_TERM}$"):
        rows = lines.str.extract_groups(shape).struct.unnest()
        listed = rows.drop_nulls()
        if 2 * len(listed) >= max(len(rows), 1) and not rows["count"][_HEADER_LINES:].has_nulls():
            return listed.with_columns(pl.col("count").str.replace_all(",", "").cast(pl.Float64))
        if len(listed) > 0.9 * len(rows):
            line = lines[_HEADER_LINES:].filter(rows["count"][_HEADER_LINES:].is_null())[0]
            raise TermloomError(
                f"{path}: the line {line[:80]!r} is not a word and a count; correct it"
            )
    return None


def _corpus(workspace: Workspace, source: str) -> tuple[Reference, list[str]]:
    options, engine = workspace.options, workspace.engine
    # The corpus's column names and encoding do not apply to the reference.
    plain = Options(**options.model_dump(include={"language", "strict", "keep_other_languages"}))
    reading = read_documents([source], plain, engine)
    matcher = Matcher.from_options(options, workspace.result(ReadLists))
    found = find_occurrences(reading.documents, matcher, engine, packed=not engine.in_process)
    uses = Uses(engine, reading.documents, engine.keep(found))
    counts = uses.select("concept").group_by("concept").agg(reference=nw.len())
    counts = counts.with_columns(nw.col("reference").cast(nw.Float64))
    _, words = uses.totals()
    notes = [f"Set aside {file} in the reference: {reason}" for file, reason in reading.set_aside]
    if reading.other_languages:
        notes.append(f"In the reference: {reading.other_languages}")
    return Reference(counts, float(max(1, words)), knows_phrases=True), notes
