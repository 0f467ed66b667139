"""Sources to the lake's `documents` table, parsing only the files that changed."""

from dataclasses import dataclass, field
from typing import Any

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.pipeline.fingerprint import reading_fingerprint, run_fingerprint
from termloom.pipeline.run import Run
from termloom.sources.files import OPEN_FAULT, File, distinct, find_files, shown
from termloom.sources.identity import count_duplicates, documents_in, split_duplicates
from termloom.sources.parsing import parse_files
from termloom.sources.summary import Outcome, require_fit, set_aside_in, summarise
from termloom.tables import DOCUMENTS

_RESTORE = "restore it, or remove it from the corpus's sources"


@dataclass(frozen=True)
class Manifest:
    """The note `files`: what a run read, for the next run to build on."""

    reader: str = ""
    fingerprint: str = ""
    deduped: bool = False  # then the table `duplicates` holds the documents left out
    stamps: dict[str, str | None] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    documents: dict[str, int] = field(default_factory=dict)  # of each source

    @classmethod
    def of_base(cls, run: Run) -> "Manifest":
        stored = run.lake.read_note(run.base, "files") or {"outcomes": {}}
        outcomes = {name: Outcome(**outcome) for name, outcome in stored.pop("outcomes").items()}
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

    outcomes = {
        file.name: base.outcomes[file.name] if file.name in kept else Outcome() for file in files
    }
    parts = [_reused(run, base, kept, engine)] if kept else []
    if fresh:
        parsed = engine.keep(parse_files(fresh, corpus, engine))
        outcomes |= summarise(parsed, engine)
        parts.append(documents_in(parsed))
    counts = _documents_by_source(found, outcomes, base)
    require_fit([*outcomes.values(), unfetched], corpus, ", ".join(counts) or "no sources")
    duplicates = _write(run, nw.concat(parts), engine)
    dropped = duplicates if corpus.dedupe else 0

    stamps = {file.name: _stamp(file) if _opened(outcomes[file.name]) else None for file in files}
    fingerprint = run_fingerprint(corpus)
    Manifest(reader, fingerprint, dropped > 0, stamps, outcomes, counts).write(run)
    removed = base.stamps.keys() - stamps.keys()
    note = {
        "changed": bool(fresh or removed) or fingerprint != base.fingerprint,
        "documents": sum(outcome.documents for outcome in outcomes.values()) - dropped,
        "files": len(files),
        "parsed_files": len(fresh),
        "removed_files": len(removed),
        "fetched_records": fetched,
        "duplicates": duplicates,
        "empty": sum(outcome.empty for outcome in outcomes.values()),
        "set_aside": [entry._asdict() for entry in set_aside_in([*outcomes.values(), unfetched])],
    }
    run.lake.write_note(run.id, "ingest", note)
    return note


def _find(run: Run) -> tuple[dict[str, list[File]], int, Outcome]:
    """Each source's files, the number of records fetched from PubMed, and those that never came."""
    found = find_files(run.corpus.sources)
    for source, files in found.items():
        if not files:
            raise TermloomError(f"{shown(source)} holds no files; {_RESTORE}")
    if not (pubmed := run.corpus.pubmed):
        return found, 0, Outcome()
    from termloom.sources.pubmed.eutils import Client
    from termloom.sources.pubmed.mirror import mirror

    # Outside every run, so that pruning never loses a record.
    folder = run.lake.url("pubmed")
    fetched, missing = mirror(Client(pubmed.url, pubmed.email), pubmed.query, folder)
    found["PubMed"] = [file._replace(fetched=True) for file in find_files([folder])[folder]]
    reason = "PubMed lists it but sent no record; the next refresh asks again"
    return found, fetched, Outcome(faults=[(f"PMID {pmid}", reason) for pmid in missing])


def _documents_by_source(
    found: dict[str, list[File]], outcomes: dict[str, Outcome], base: Manifest
) -> dict[str, int]:
    counts = {}
    for source, files in found.items():
        name = shown(source)
        counts[name] = sum(outcomes[file.name].documents for file in files)
        if base.documents.get(name) and not counts[name]:
            raise TermloomError(
                f"{name} gave {base.documents[name]:,} documents last time and none now; {_RESTORE}"
            )
    return counts


def _write(run: Run, documents: nw.LazyFrame, engine: Engine) -> int:
    duplicates = count_duplicates(documents, engine)
    if run.corpus.dedupe and duplicates:
        documents, left_out = split_duplicates(documents)
        engine.write(left_out, run.table("duplicates"))
    engine.write(documents, run.table("documents"))
    return duplicates


def _stamp(file: File) -> str | None:
    return file.stamp and f"{shown(file.location)} {file.stamp}"


def _opened(outcome: Outcome) -> bool:
    """A file that could not be opened is tried again next time, changed or not."""
    return not any(reason.startswith(OPEN_FAULT) for _, reason in outcome.faults)


def _reused(run: Run, base: Manifest, kept: set[str], engine: Engine) -> nw.LazyFrame:
    assert run.base
    tables = ["documents", "duplicates"] if base.deduped else ["documents"]
    documents = engine.read(*(run.lake.table(run.base, table) for table in tables))
    stale = [s for name, o in base.outcomes.items() if name not in kept for s in o.sources]
    if stale:
        documents = documents.join(engine.frame(pl.DataFrame({"source": stale})), "source", "anti")
    return documents.select(DOCUMENTS.names())
