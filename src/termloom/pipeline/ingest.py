"""Sources to the lake's `documents` table, parsing only the files that changed."""

from dataclasses import dataclass, field
from typing import Any

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.pipeline.fingerprint import reading_fingerprint, run_fingerprint
from termloom.pipeline.run import Run
from termloom.sources.files import OPEN_FAULT, File, distinct, find_files
from termloom.sources.locations import labels, redacted, unique_label
from termloom.sources.parsing import parse_files
from termloom.sources.selection import Parsed, select_documents
from termloom.sources.summary import Outcome
from termloom.tables import DOCUMENTS

_RESTORE = "restore it, or remove it from the corpus's sources"


@dataclass(frozen=True)
class Manifest:
    """The note `files`: what a run read, for the next run to build on."""

    reader: str = ""
    fingerprint: str = ""
    left_out: bool = False  # whether the run has the table `left_out`
    stamps: dict[str, str | None] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    documents: dict[str, int] = field(default_factory=dict)  # of each source

    @classmethod
    def of_base(cls, run: Run) -> "Manifest":
        stored = run.lake.read_note(run.base, "files") or {"outcomes": {}}
        outcomes = {name: Outcome(**outcome) for name, outcome in stored.pop("outcomes").items()}
        if stored.pop("deduped", None) is not None:
            # Version 0.1.0 kept no PMIDs, so every file that it read is parsed again.
            stored["reader"] = ""
        return cls(outcomes=outcomes, **stored)

    def write(self, run: Run) -> None:
        outcomes = {name: vars(outcome) for name, outcome in self.outcomes.items()}
        run.lake.write_note(run.id, "files", vars(self) | {"outcomes": outcomes})


def ingest(run: Run, engine: Engine) -> dict[str, Any]:
    """Write the whole current corpus. Ids are as their files give them: see `with_distinct_ids`."""
    corpus, base = run.corpus, Manifest.of_base(run)
    found, fetched, unfetched = _find(run)
    files = distinct(found)
    reader = reading_fingerprint(corpus)
    reusable = base.stamps if base.reader == reader and not run.full else {}
    kept = {file.name for file in files if file.stamp and reusable.get(file.name) == _stamp(file)}
    fresh = [file for file in files if file.name not in kept]

    parts = [_reused(run, base, kept, engine)] if kept else []
    if fresh or not kept:
        parts.append(Parsed.from_rows(parse_files(fresh, corpus, engine), engine))
    parsed = Parsed.combine(parts)
    outcomes = {file.name: parsed.outcomes.get(file.name, Outcome()) for file in files}
    counts = _documents_by_source(found, outcomes, base)
    where = ", ".join(counts) or "no sources"
    reading = select_documents(parsed, corpus, engine, where, len(files), unfetched)

    engine.write(reading.documents, run.table("documents"))
    # A later run needs these when a file goes whose documents had displaced others.
    for name, table in {"left_out": reading.left_out, "citations": parsed.citations}.items():
        if table is not None:
            engine.write(table, run.table(name))

    stamps = {file.name: _stamp(file) if _opened(outcomes[file.name]) else None for file in files}
    fingerprint = run_fingerprint(corpus)
    Manifest(reader, fingerprint, reading.left_out is not None, stamps, outcomes, counts).write(run)
    removed = base.stamps.keys() - stamps.keys()
    note = {
        "changed": bool(fresh or removed) or fingerprint != base.fingerprint,
        "documents": reading.count,
        "files": reading.files,
        "parsed_files": len(fresh),
        "removed_files": len(removed),
        "fetched_records": fetched,
        "duplicates": reading.duplicates,
        "superseded": reading.superseded,
        "empty": reading.empty,
        "empty_files": [(name, o.empty) for name, o in sorted(outcomes.items()) if o.empty],
        "set_aside": [entry._asdict() for entry in reading.set_aside],
    }
    run.lake.write_note(run.id, "ingest", note)
    return note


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

    # Outside every run, so that pruning never loses a record.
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


def _opened(outcome: Outcome) -> bool:
    """A file that could not be opened is tried again next time, changed or not."""
    return not any(reason.startswith(OPEN_FAULT) for _, reason in outcome.faults)


def _reused(run: Run, base: Manifest, kept: set[str], engine: Engine) -> Parsed:
    """All that the unchanged files gave in the base run, whether or not that run used it."""
    stale = [s for name, o in base.outcomes.items() if name not in kept for s in o.sources]

    def read(*tables: str) -> nw.LazyFrame:
        assert run.base
        rows = engine.read(*(run.lake.table(run.base, table) for table in tables))
        if not stale:
            return rows
        current = rows.join(engine.frame(pl.DataFrame({"source": stale})), "source", "anti")
        return current.select(rows.collect_schema().names())

    outcomes = {name: base.outcomes[name] for name in kept}
    documents = read("documents", "left_out") if base.left_out else read("documents")
    citations = read("citations") if any(o.citations for o in outcomes.values()) else None
    return Parsed(documents.select(DOCUMENTS.names()), citations, outcomes)
