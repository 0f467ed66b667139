"""The last task of a refresh: checking the published documents against the corpus's own glossary.

The glossary changes between runs, so this task also runs on a night when no document has changed.
Its results are kept apart from the run, which cannot change once it is published.
"""

from dataclasses import dataclass

import narwhals as nw
from xxhash import xxh3_64_hexdigest

from termloom.glossary.checking.rules import Rule, caveats, rules_of_glossary
from termloom.pipeline.glossary_check import findings, in_order
from termloom.pipeline.run import Run, load_run
from termloom.pipeline.workspace import StageResult
from termloom.store import glossary_checks, runs
from termloom.store.mongo import open_corpus
from termloom.store.review_log import read_glossary

# A check stores its first findings and its commonest ones, and counts them all.
STORED_FINDINGS, COMMONEST = 10_000, 20


@dataclass(frozen=True)
class GlossaryChecked(StageResult):
    NAME = "check-glossary"

    findings: int | None  # None if no check was due


@dataclass(frozen=True)
class DueCheck:
    published: Run
    rules: list[Rule]
    digest: str  # of the rules

    @property
    def reads_documents(self) -> bool:
        """False if the glossary asks nothing of a text, so that the check needs no Spark."""
        language, target = self.published.corpus.language_code, self.published.corpus.target
        return any(
            rule.deprecated(language)
            or (target and rule.deprecated(target) + rule.approved(target))
            for rule in self.rules
        )


def due_check(run: Run) -> DueCheck | None:
    """None if the published run has already been checked by the glossary as it stands."""
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        if not (record := runs.published_record(database)):
            return None
        rules = rules_of_glossary(read_glossary(database, record))
        digest = xxh3_64_hexdigest(ascii(rules).encode())
        for last in glossary_checks.history(database, 1):
            if (last["run_id"], last.get("rules")) == (record["_id"], digest):
                return None
    published = load_run(run.lake.root, run.corpus.name, record["_id"], run.mongo_uri)
    return DueCheck(published.on(run.engine), rules, digest)


def check_glossary(run: Run) -> GlossaryChecked:
    """The check is stored under this refresh's id, whichever run's documents it reads."""
    if (due := due_check(run)) is None:
        return GlossaryChecked(None)
    corpus, engine = due.published.corpus, run.engine
    counts, commonest, first = {}, [], []
    if due.reads_documents:
        found = engine.keep(findings(due.published, due.rules))
        counts = dict(engine.collect(found.group_by("kind").agg(nw.len())).iter_rows())
        alike = found.with_columns(lower=nw.col("found").str.to_lowercase())
        faults = alike.group_by("kind", "lower", "preferred").agg(nw.max("found"), count=nw.len())
        faults = faults.sort("count", "found", "kind", descending=[True, False, False])
        commonest = engine.collect(faults.drop("lower").head(COMMONEST)).to_dicts()
        first = engine.collect(in_order(found).head(STORED_FINDINGS)).to_dicts()
    summary = {
        "run_id": due.published.id,
        "rules": due.digest,
        "total": sum(counts.values()),
        "counts": counts,
        "commonest": commonest,
        "notes": caveats(due.rules, corpus.language_code, corpus.target),
        "checked_documents": due.reads_documents,
    }
    with open_corpus(run.mongo_uri, corpus.name) as database:
        glossary_checks.save(database, run.id, summary, first, keep=corpus.keep_runs)
    return GlossaryChecked(sum(counts.values()))


def record_failed_check(run: Run, reason: str) -> None:
    """The next refresh tries again. `reason` is shown on the pages, so it must hold no secret."""
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        summary = {"run_id": runs.pointer(database)["run_id"], "failure": reason}
        glossary_checks.save(database, run.id, summary, [], keep=run.corpus.keep_runs)
