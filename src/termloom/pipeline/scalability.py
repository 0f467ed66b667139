"""Timing the real stages on a corpus of growing size, apart from all published results."""

import platform
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from time import perf_counter
from typing import Annotated, Any, Literal

import narwhals as nw
import polars as pl
import psutil
from pydantic import Field, PositiveInt

from termloom.config.options import Model
from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.methods.terms.options import MetricName
from termloom.pipeline.preprocess import Preprocessed, preprocess
from termloom.pipeline.run import INGEST_SETTINGS, Run
from termloom.pipeline.score import score, score_table
from termloom.pipeline.word_lists import ReadLists
from termloom.sources.tables import DOCUMENTS
from termloom.store import experiments
from termloom.store.experiments import SCRATCH
from termloom.store.lake import Lake

# On k copies of a corpus these scores are k times as large.
PROPORTIONAL = ("frequency", "c_value", "nc_value", "lidf_value")
_SALT = 0x2545F4914F6CDD


class Plan(Model):
    mode: Literal["copies", "distinct"] = "copies"
    sizes: Annotated[tuple[Annotated[int, Field(ge=1, le=100)], ...], Field(min_length=1)]
    runs: PositiveInt = 10
    documents: PositiveInt | None = None  # at size 1
    metrics: Annotated[tuple[MetricName, ...], Field(min_length=1)]


@dataclass(frozen=True)
class Experiment:
    id: str
    plan: Plan
    published: Run  # supplies the documents and settings, and is never changed

    @property
    def engine(self) -> Engine:
        return self.published.engine

    def run_all(self, report: Callable[[str], None]) -> None:
        uri, sizes = self.published.mongo_uri, sorted(set(self.plan.sizes))
        self._clear()  # an experiment that was killed leaves its tables
        experiments.save(uri, self.id, **self._description(), results={}, state="running")
        state = "failed"
        try:
            base = self._copy_documents(sizes[-1])
            self._timed(self._prepare(sizes[0], base))  # the first run warms the engine
            for size in sizes:
                result = self._measure(size, base, sizes[0], report)
                experiments.save(uri, self.id, **{f"results.{size}": result})
                if result["violations"]:
                    raise TermloomError(
                        f"{result['violations']:,} rows did not grow {size}-fold on {size} copies; "
                        "this is a fault in Termloom, please report it"
                    )
            state = "finished"
        finally:
            experiments.save(uri, self.id, state=state)
            self._clear()

    def _measure(
        self, size: int, base: int, first: int, report: Callable[[str], None]
    ) -> dict[str, Any]:
        run, seconds = self._prepare(size, base), []
        for number in range(1, self.plan.runs + 1):
            seconds.append(self._timed(run))
            report(f"Size {size}, run {number}: {sum(seconds[-1].values()):.1f} s")
        counted = run.result(Preprocessed)
        checked = self.plan.mode == "copies" and size > first
        return {
            **{
                name: getattr(counted, name)
                for name in ("documents", "words", "candidates", "tagged_passages")
            },
            "seconds": seconds,
            "violations": self._violations(size, first) if checked else None,
        }

    def _run(self, size: int) -> Run:
        usual = self.published.result(Preprocessed).min_frequency
        minimum = usual * size if self.plan.mode == "copies" else usual
        corpus = self.published.corpus.model_copy(
            update={"name": SCRATCH, "min_frequency": minimum}
        )
        lake = Lake(self.published.lake.root, SCRATCH)
        return replace(self.published, options=corpus, id=f"{self.id}-{size}", lake=lake, base=None)

    def _copy_documents(self, largest: int) -> int:
        """Copy the documents, which a refresh may prune, and return how many make up size 1."""
        total = self.published.result(Preprocessed).documents
        factor = largest if self.plan.mode == "distinct" else 1
        base = self.plan.documents or max(1, total // factor)
        if base * factor > total:
            raise TermloomError(
                f"the experiment needs {base * factor:,} documents and the corpus has {total:,}; "
                "ask for fewer documents or smaller sizes"
            )
        self._run(0).save("documents", self.published.load("documents"))
        self._run(0).record(self.published.find(ReadLists) or ReadLists())
        return base

    def _prepare(self, size: int, base: int) -> Run:
        documents = self._run(0).load("documents")
        count, copies = (base, size) if self.plan.mode == "copies" else (base * size, 1)
        # `doc` is a hash, so the lowest are a fair sample.
        chosen = documents.select("doc").unique().sort("doc").head(count)
        sample = documents.join(chosen, on="doc", how="semi")
        run = self._run(size)
        repeated = self.engine.map_batches(sample, partial(_copies, copies), DOCUMENTS, text="text")
        run.save("documents", repeated)
        run.record(self._run(0).result(ReadLists))
        return run

    def _timed(self, run: Run) -> dict[str, float]:
        stages: dict[str, Callable[[], object]] = {"preprocess": partial(preprocess, run)}
        stages |= {name: partial(score, run, name) for name in self.plan.metrics}
        seconds = {}
        for name, stage in stages.items():
            began = perf_counter()
            stage()
            seconds[name] = perf_counter() - began
        experiments.drop_rows(run.mongo_uri)
        return seconds

    def _violations(self, size: int, first: int) -> int | None:
        counts = []
        for metric in set(self.plan.metrics) & set(PROPORTIONAL):
            small, large = (
                self._run(k)
                .load(score_table(metric))
                .select("key", "rank", nw.col("score", "frequency", "documents") / k)
                for k in (first, size)
            )
            counts.append(count_differences(small, large, self.engine))
        return sum(counts) if counts else None

    def _description(self) -> dict[str, Any]:
        corpus = self.published.corpus
        return {
            "corpus": corpus.name,
            "plan": self.plan.model_dump(mode="json"),
            "settings": corpus.model_dump(mode="json", exclude=INGEST_SETTINGS),
            "hardware": {
                "cores": psutil.cpu_count(),
                "memory_gb": round(psutil.virtual_memory().total / 2**30),
                "system": f"{platform.system()} {platform.machine()}",
                "partitions": self.engine.partitions,
            },
            "versions": {name: version(name) for name in ("termloom", "pyspark", "polars")},
        }

    def _clear(self) -> None:
        experiments.drop_rows(self.published.mongo_uri)
        lake = Lake(self.published.lake.root, SCRATCH)
        for run_id in lake.runs():
            lake.remove_run(run_id)


def count_differences(one: nw.LazyFrame, other: nw.LazyFrame, engine: Engine) -> int:
    """The rows of two rankings that differ. Scores that tie to six decimals may change places."""

    def differs(*names: str) -> nw.Expr:
        gaps = ((nw.col(name) - nw.col(f"{name}_right")).abs() > 2e-6 for name in names)
        return nw.any_horizontal(*gaps, ignore_nulls=False).fill_null(True)

    faults = [
        one.join(other, on=on, how="full").filter(differs(*names)).select(nw.len())
        for on, names in {"key": ("score", "frequency", "documents"), "rank": ("score",)}.items()
    ]
    return max(engine.collect(fault).item() for fault in faults)


def _copies(copies: int, documents: pl.DataFrame) -> pl.DataFrame:
    """Repeat the documents with new ids, so that no cache or de-duplication skips a copy."""
    return pl.concat(
        documents.with_columns(
            pl.col("doc", "passage").xor(copy * _SALT), id=pl.col("id") + f"#{copy + 1}"
        )
        for copy in range(copies)
    )
