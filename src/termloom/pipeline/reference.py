"""Reading the user's reference, which may be a frequency list or a corpus."""

from pathlib import Path

import narwhals as nw
import polars as pl

from termloom.config.options import Options
from termloom.errors import TermloomError
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.candidates.reference import Reference, listed_reference
from termloom.methods.terms.metrics import Metric
from termloom.methods.word_lists import read_entries, term_keys
from termloom.pipeline.tagging import tagged_evidence
from termloom.sources import read_documents

_LIST_ENDINGS = ("", ".txt", ".tsv", ".csv", ".freq")
_TERM = r"(?P<term>[^\t]{1,80}?)"
_COUNT = r"(?P<count>\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)"
_GAP = r'["\t,; ]+'
# A title and a header may stand above a list.
_HEADER_LINES = 3


def scored_by(metric: Metric, evidence: Evidence) -> nw.LazyFrame:
    """Score the candidates, having read the user's reference if the metric needs it."""
    if metric.contrasts:
        load_reference(evidence)
    return metric.score(evidence)


def load_reference(evidence: Evidence) -> None:
    source = evidence.options.reference
    if source is not None and evidence.reference is None:
        listed = _frequency_list(Path(source))
        evidence.reference = (
            _corpus(source, evidence) if listed is None else _listed(listed, evidence)
        )


def _listed(listed: pl.DataFrame, evidence: Evidence) -> Reference:
    keys = term_keys(listed["term"], evidence.language)
    single = listed["count"].filter(~listed["term"].str.contains(" ", literal=True))
    words = float(single.sum() or listed["count"].sum())
    if not words:
        raise TermloomError(f"every count in {evidence.options.reference} is 0; check it")
    return listed_reference(keys, listed["count"], words, evidence.engine)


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
                f"{path}: the line {line[:80]!r} is not a word and a count; mend it"
            )
    return None


def _corpus(source: str, evidence: Evidence) -> Reference:
    options, engine = evidence.options, evidence.engine
    # The corpus's column names and encoding say nothing of the reference's.
    reading = read_documents(
        [source], Options(language=options.language, strict=options.strict), engine
    )
    other = tagged_evidence(reading.documents, Matcher.from_options(options), options, engine)
    counts = (
        other.uses("concept")
        .group_by("concept")
        .agg(reference=nw.len())
        .with_columns(nw.col("reference").cast(nw.Float64))
    )
    evidence.notes += [
        f"Set aside {file.source} in the reference: {file.reason}" for file in reading.set_aside
    ]
    return Reference(engine.keep(counts), float(max(1, other.totals.words)), knows_phrases=True)
