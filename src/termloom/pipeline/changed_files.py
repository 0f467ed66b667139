"""Ingest for a refresh, which parses only the files that changed since the published run."""

from dataclasses import dataclass, field, replace
from functools import partial

import narwhals as nw
import polars as pl

from termloom.errors import TermloomError
from termloom.pipeline.fingerprint import reading_fingerprint, run_fingerprint
from termloom.pipeline.ingest import Ingested, begin_reading, save_reading
from termloom.pipeline.reference import count_reference
from termloom.pipeline.run import Run
from termloom.pipeline.target_documents import read_target_documents
from termloom.pipeline.word_lists import ReadLists
from termloom.pipeline.workspace import StageResult
from termloom.sources.files import OPEN_FAULT, File, distinct, find_files
from termloom.sources.locations import labels, redacted, unique_label
from termloom.sources.parsing import estimated_characters, parse_files
from termloom.sources.selection import Parsed, select_documents
from termloom.sources.summary import Outcome
from termloom.sources.tables import DOCUMENTS

_RESTORE = "restore it, or remove it from the corpus's sources"
# A single task is sent each file's name, stamp and outcome, so many tiny files are no small work.
_LISTED_CHARACTERS = 400


@dataclass(frozen=True)
class Manifest(StageResult):
    """What a run read, for the next run to build on."""

    NAME = "files"

    reader: str = ""  # its `reading_fingerprint`
    fingerprint: str = ""  # its `run_fingerprint`
    left_out: bool = False  # whether the run has the table `left_out`
    stamps: dict[str, str | None] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    documents: dict[str, int] = field(default_factory=dict)  # of each source


@dataclass(frozen=True, kw_only=True)
class Changes(Ingested):
    changed: bool  # if not, the run would only repeat the published results
    parsed_files: int
    removed_files: int
    fetched_records: int


def ingest_changes(run: Run) -> Changes:
    corpus, base = run.corpus, run.earlier(Manifest) or Manifest()
    begin_reading(run)
    found, fetched, unfetched = _find(run)
    files = distinct(found)
    reader = reading_fingerprint(corpus)
    reusable = base.stamps if base.reader == reader and not run.full else {}
    stamps = {file.name: _stamp(file) for file in files}
    kept = {name for name, stamp in stamps.items() if stamp and reusable.get(name) == stamp}
    fresh = [file for file in files if file.name not in kept]

    read = partial(_read, found, fresh, kept, base, unfetched)
    characters = estimated_characters(fresh)
    characters += sum(base.outcomes[name].characters + _LISTED_CHARACTERS for name in kept)
    ingested, manifest = run.perform(read, "ingest", alone=True, characters=characters)

    stamps |= {name: None for name, outcome in manifest.outcomes.items() if _unopened(outcome)}
    removed = base.stamps.keys() - stamps.keys()
    fingerprint = run_fingerprint(corpus, run.result(ReadLists))
    changed = bool(fresh or removed) or fingerprint != base.fingerprint
    if changed:
        count_reference(run)
        read_target_documents(run)
    run.record(replace(manifest, reader=reader, fingerprint=fingerprint, stamps=stamps))
    return Changes(
        **vars(ingested),
        changed=changed,
        parsed_files=len(fresh),
        removed_files=len(removed),
        fetched_records=fetched,
    )


def _read(
    found: dict[str, list[File]],
    fresh: list[File],
    kept: set[str],
    base: Manifest,
    unfetched: list[tuple[str, str]],
    run: Run,
) -> tuple[Ingested, Manifest]:
    """Save the documents of the `fresh` files, with those that the base run has of the `kept`."""
    corpus, engine = run.corpus, run.engine
    parts = [_reused(run, base, kept)] if kept else []
    if fresh or not kept:
        parts.append(Parsed.from_rows(parse_files(fresh, corpus, engine), engine))
    parsed = Parsed.combine(parts)
    outcomes = {file.name: Outcome() for file in fresh} | parsed.outcomes
    counts = _documents_by_source(found, outcomes, base)
    where = ", ".join(counts) or "no sources"
    reading = select_documents(parsed, corpus, engine, where, len(outcomes), unfetched)
    ingested = save_reading(run, reading)
    # Save the documents that were left out in favour of another file's, and the PubMed citations. A
    # later run needs them if that other file is removed.
    for name, table in {"left_out": reading.left_out, "citations": parsed.citations}.items():
        if table is not None:
            run.save(name, table)
    has_left_out = reading.left_out is not None
    return ingested, Manifest(left_out=has_left_out, outcomes=outcomes, documents=counts)


def _find(run: Run) -> tuple[dict[str, list[File]], int, list[tuple[str, str]]]:
    """Each source's files, the number of records fetched from PubMed, and those that never came."""
    found = find_files(run.corpus.sources)
    for source, files in found.items():
        if not files:
            raise TermloomError(f"{redacted(source)} holds no files; {_RESTORE}")
    if not (pubmed := run.corpus.pubmed):
        return found, 0, []
    from termloom.sources.pubmed.eutils import Client
    from termloom.sources.pubmed.mirror import mirror

    # The records are kept outside the runs' folders, so that pruning a run never deletes them.
    folder = run.lake.url("pubmed")
    fetched, missing = mirror(Client(pubmed.url, pubmed.email), pubmed.query, folder)
    found["PubMed"] = [file._replace(fetched=True) for file in find_files([folder])[folder]]
    reason = "PubMed lists it but sent no record; the next refresh asks again"
    return found, fetched, [(f"PMID {pmid}", reason) for pmid in missing]


def _documents_by_source(
    found: dict[str, list[File]], outcomes: dict[str, Outcome], base: Manifest
) -> dict[str, int]:
    counts, names = {}, labels(found)
    for source, files in found.items():
        name = names[source]
        counts[name] = sum(outcomes[file.name].documents for file in files)
        if base.documents.get(name) and not counts[name]:
            raise TermloomError(
                f"{name} gave {base.documents[name]:,} documents last time and none now; {_RESTORE}"
            )
    return counts


def _stamp(file: File) -> str | None:
    return file.stamp and f"{unique_label(file.location)} {file.stamp}"


def _unopened(outcome: Outcome) -> bool:
    """Whether the file could not be opened. The next run then tries again, changed or not."""
    return any(reason.startswith(OPEN_FAULT) for _, reason in outcome.faults)


def _reused(run: Run, base: Manifest, kept: set[str]) -> Parsed:
    """Load what the base run parsed from the unchanged files, including documents it left out."""
    stale = [s for name, o in base.outcomes.items() if name not in kept for s in o.sources]

    def read(table: str) -> nw.LazyFrame:
        assert run.base
        rows = run.load(table, run.base)
        if not stale:
            return rows
        current = rows.join(run.engine.frame(pl.DataFrame({"source": stale})), "source", "anti")
        return current.select(rows.collect_schema().names())

    outcomes = {name: base.outcomes[name] for name in kept}
    tables = ["documents", "left_out"] if base.left_out else ["documents"]
    documents = nw.concat(read(table).select(DOCUMENTS.names()) for table in tables)
    documents = documents.filter(nw.col("edited").is_null())  # `left_out` has their originals
    citations = read("citations") if any(o.citations for o in outcomes.values()) else None
    return Parsed(documents, citations, outcomes)
