"""Tag the passages that no earlier run has tagged, then merge and count over the whole corpus.

Occurrences are cached by passage. Each run adds a segment, its own `occurrences` table, and lists
the segments that it reads.
"""

from typing import Any

import narwhals as nw

from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.methods.terms import ranking
from termloom.methods.terms.candidates.evidence import Evidence, Totals
from termloom.methods.terms.candidates.nesting import with_nesting
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.pipeline.fingerprint import tagging_fingerprint
from termloom.pipeline.run import Run
from termloom.pipeline.tagging import confirm_language, find_occurrences
from termloom.store.results import write_rows
from termloom.tables import TERMS

# Past either limit, a run copies what is still in use into one segment.
MAX_SEGMENTS = 16
MAX_STALE_SHARE = 0.5

CANDIDATE_FIELDS = [name for name in TERMS if name not in ("rank", "score", "normalized")]


def preprocess(run: Run, engine: Engine) -> dict[str, Any]:
    documents = engine.read(run.table("documents"))
    confirm_language(documents, run.corpus, engine)
    cache = _update_cache(run, documents, engine)

    evidence = Evidence(engine, run.corpus, documents, _read(run, cache["segments"], engine))
    engine.write(with_nesting(evidence.counts(), engine), run.table("candidates"))
    evidence.candidates = engine.read(run.table("candidates"))
    candidates = engine.collect(evidence.candidates.select(nw.len())).item()
    if not candidates:
        raise TermloomError("the documents hold no candidate term; check the sources and filters")

    # The corpus keeps its first default, so that growing does not make terms vanish.
    base = run.lake.read_note(run.base, "preprocess") or {}
    default = base.get("default_min_frequency", evidence.totals.default_min_frequency)
    min_frequency = run.corpus.min_frequency or default
    rows = ranking.shown(evidence.candidates, evidence, min_frequency).select(CANDIDATE_FIELDS)
    note = {
        "documents": evidence.totals.documents,
        "words": evidence.totals.words,
        "candidates": candidates,
        "shown": write_rows(engine, rows, run.mongo_uri, run.corpus.name, run.id, "candidates"),
        "min_frequency": min_frequency,
        "default_min_frequency": default,
        **cache,
    }
    run.lake.write_note(run.id, "preprocess", note)
    return note


def stored_evidence(run: Run, engine: Engine) -> Evidence:
    """The evidence of a run that has been preprocessed."""
    note = run.note("preprocess")
    documents = engine.read(run.table("documents"))
    evidence = Evidence(engine, run.corpus, documents, _read(run, note["segments"], engine))
    evidence.totals = Totals(note["documents"], note["words"])
    evidence.candidates = engine.read(run.table("candidates"))
    return evidence


def _update_cache(run: Run, documents: nw.LazyFrame, engine: Engine) -> dict[str, Any]:
    matcher = Matcher.from_options(run.corpus)
    fingerprint = tagging_fingerprint(run.corpus)
    base = {} if run.full else run.lake.read_note(run.base, "preprocess") or {}
    segments = base["segments"] if base.get("fingerprint") == fingerprint else []

    passages = documents.select("passage").unique()
    total = fresh = engine.collect(passages.select(nw.len())).item()
    kept = []
    if segments:
        cached = _read(run, segments, engine)
        tagged = cached.drop_nulls("words").select("passage")
        documents = engine.keep(documents.join(tagged, on="passage", how="anti"))
        fresh = engine.collect(documents.select(nw.col("passage").n_unique())).item()
        stale = base["cached_passages"] + fresh - total
        if len(segments) >= MAX_SEGMENTS or stale > MAX_STALE_SHARE * total:
            kept, segments = [cached.join(passages, on="passage", how="semi")], []
    found = find_occurrences(documents, matcher, engine, packed=True)
    engine.write(nw.concat([found, *kept]), run.table("occurrences"))
    return {
        "fingerprint": fingerprint,
        "segments": [*segments, run.id],
        "tagged_passages": fresh,
        "cached_passages": base["cached_passages"] + fresh if segments else total,
    }


def _read(run: Run, segments: list[str], engine: Engine) -> nw.LazyFrame:
    return engine.read(*(run.lake.table(segment, "occurrences") for segment in segments))
