"""One refresh of one corpus: a workspace whose tables are in the lake and in MongoDB."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from typing import Self

import narwhals as nw
from pydantic import TypeAdapter

from termloom.engines import Engine
from termloom.engines.local import LocalEngine
from termloom.engines.single_task import in_single_task
from termloom.errors import TermloomError
from termloom.methods.terms.metrics import find_metric
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.ingest import Ingested
from termloom.pipeline.workspace import Outcome, Result, Workspace
from termloom.sources.tables import with_all_columns
from termloom.store.lake import FOLDER, Lake
from termloom.store.results import SHARED_SEARCH_LAYOUT, TERM_LAYOUT, Layout, write_rows
from termloom.store.runs import published_run, start_run
from termloom.text.languages import find_language

# The settings that only ingest reads. They are not stored with the run: a URL may hold a password,
# and a file may be edited or deleted while the run still needs what it held.
INGEST_SETTINGS = {
    "sources",
    "pubmed",
    "reference",
    "target_source",
    "stopwords",
    "exclude",
    "context_words",
}
# At this size, work of weight 1 takes up to about 2 GB in its executor.
SINGLE_TASK_WORDS = 10_000_000
# A single task with nothing beside it has this many threads. Polars itself has only one in an
# executor, so more would mostly wait for that.
_LONE_THREADS = 2
# About how many characters a word takes, with its space if the language has spaces.
_SPACED_WORD, _UNSPACED_WORD = 6.5, 1.6


@dataclass(frozen=True)
class Run(Workspace):
    options: Corpus
    id: str  # letters, digits, "_" and "-"; a later run has a greater id
    lake: Lake
    mongo_uri: str = field(repr=False)
    base: str | None = None  # the run that was published when this one began
    full: bool = False  # reuse nothing from the base run
    engine: Engine = field(default_factory=LocalEngine)
    quick_checks: bool = False  # start Great Expectations only for a suite that needs it
    single_task_words: int = SINGLE_TASK_WORDS  # see `perform`
    persistent = True

    @property
    def corpus(self) -> Corpus:
        return self.options

    @property
    def kept_jobs(self) -> int:
        return self.corpus.keep_runs

    def on(self, engine: Engine) -> Self:
        return replace(self, engine=engine)

    def perform(
        self,
        work: Callable[[Self], Outcome],
        name: str,
        *,
        weight: float = 1,
        alone: bool = False,
        characters: float | None = None,
    ) -> Outcome:
        """For a small corpus, one Spark executor does all the work on the local engine.

        Spark plans, compiles and converts rows for each query, and a stage has many. Up to
        `single_task_words` that costs more than the work itself.
        """
        # Only Spark's own client goes on writing to HDFS when a DataNode is down. And a user's
        # tagger is a file that the executors may not have.
        if self.engine.in_process or not self.lake.is_folder or self.corpus.tagger:
            return work(self)
        # The more cores the task would leave idle, the smaller the corpus must be.
        share = min(1, _LONE_THREADS / self.engine.partitions) if alone else 1
        if weight * self._estimated_words(characters) > share * self.single_task_words:
            return work(self)
        lock = self.lake.table(self.id, f"{name}.lock").removeprefix(FOLDER)
        # The memory guard is off. Its estimate is for all the stages in one process, and its advice
        # is to use Spark.
        local = self.on(LocalEngine(partitions=_LONE_THREADS if alone else 1, guards_memory=False))
        return in_single_task(work, local, self.engine, lock)

    def _estimated_words(self, characters: float | None) -> float:
        if characters is None and (ingested := self.find(Ingested)):
            characters = ingested.characters
        spaced = find_language(self.corpus.language_code).spaced
        word = _SPACED_WORD if spaced else _UNSPACED_WORD
        return inf if characters is None else characters / word

    def earlier(self, kind: type[Result]) -> Result | None:
        return replace(self, id=self.base).find(kind) if self.base else None

    def save(self, table: str, rows: nw.LazyFrame) -> None:
        self.engine.write(rows, self.lake.table(self.id, table))

    @contextmanager
    def saving(self, table: str, rows: nw.LazyFrame) -> Iterator[nw.LazyFrame]:
        if not self.engine.in_process:
            with super().saving(table, rows) as saved:
                yield saved
            return
        rows = self.engine.keep(rows)
        with ThreadPoolExecutor(1) as pool:
            written = pool.submit(self.save, table, rows)
            yield rows
            written.result()

    def load(self, table: str, *job_ids: str) -> nw.LazyFrame:
        rows = self.engine.read(*(self.lake.table(each, table) for each in job_ids or [self.id]))
        return with_all_columns(rows) if table in ("documents", "left_out") else rows

    def serve(self, name: str, rows: nw.LazyFrame, layout: Layout | None = None) -> int:
        uri, corpus = self.mongo_uri, self.corpus.name
        return write_rows(self.engine, rows, uri, corpus, self.id, name, layout)

    def serve_ranking(self, metric: str, rows: nw.LazyFrame) -> int:
        """The first ranking's index of words serves every other ranking whose terms it all has."""
        first = self.corpus.metrics[0]
        has_every_term = find_metric(first).min_frequency <= find_metric(metric).min_frequency
        shared = metric != first and has_every_term
        return self.serve(metric, rows, SHARED_SEARCH_LAYOUT if shared else TERM_LAYOUT)

    def record(self, result: Result, metric: str = "") -> Result:
        stored = TypeAdapter(type(result)).dump_python(result, mode="json")
        self.lake.write_json(self.id, result.NAME.format(metric), stored)
        return result

    def find(self, kind: type[Result], metric: str = "") -> Result | None:
        stored = self.lake.read_json(self.id, kind.NAME.format(metric))
        return None if stored is None else TypeAdapter(kind).validate_python(stored)

    def refuse_published(self) -> None:
        if published_run(self.mongo_uri, self.corpus.name) == self.id:
            raise TermloomError(
                f"run {self.id} is published and cannot change; start a new refresh"
            )


def begin_run(
    root: str,
    corpus: Corpus,
    run_id: str,
    mongo_uri: str,
    *,
    full: bool = False,
    dag_run_id: str | None = None,
) -> Run:
    """Start a run and store its settings, so that editing the corpus file cannot affect it."""
    # Stages hand their settings to Spark's executors, which must not get these secrets.
    corpus = corpus.model_copy(update={"notify": (), "digest": False})
    base = start_run(mongo_uri, corpus.name, run_id, dag_run_id)
    run = Run(corpus, run_id, Lake(root, corpus.name), mongo_uri, base=base, full=full)
    settings = corpus.model_dump(mode="json", exclude=INGEST_SETTINGS)
    run.lake.write_json(run_id, "settings", {"corpus": settings, "base": base, "full": full})
    return run


def load_run(root: str, corpus_name: str, run_id: str, mongo_uri: str) -> Run:
    lake = Lake(root, corpus_name)
    stored = lake.read_json(run_id, "settings")
    if stored is None:
        raise TermloomError(f"the lake has no run {run_id} of {corpus_name}; start a new refresh")
    # Runs stored in lake format 1 include some of the INGEST_SETTINGS, so drop those.
    settings = {name: stored["corpus"][name] for name in stored["corpus"].keys() - INGEST_SETTINGS}
    return Run(Corpus.parse(settings), run_id, lake, mongo_uri, stored["base"], stored["full"])
