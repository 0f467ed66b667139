"""The tasks of a refresh. Each runs one stage, which it imports only when it runs."""

from __future__ import annotations

from contextlib import suppress
from datetime import UTC
from typing import TYPE_CHECKING, Any

from airflow.sdk import BaseOperator, Context, SkipMixin
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException, AirflowTaskTimeout

from termloom.corpus import Corpus
from termloom.errors import TermloomError, UnavailableError
from termloom.plugins import connections
from termloom.plugins.links import TermsLink

if TYPE_CHECKING:
    from termloom.stages.run import Run

Note = dict[str, Any]
INGEST = "ingest"


class StageOperator(BaseOperator):
    """Finds the run, does the work, and fails at once if a retry cannot help."""

    def __init__(self, *, corpus: Corpus, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.corpus = corpus

    def work(self, run: Run, context: Context) -> Note:
        raise NotImplementedError

    def find_run(self, context: Context) -> Run:
        from termloom.spark_jobs.job import load_run

        run_id = context["ti"].xcom_pull(INGEST, key="run_id")
        return load_run(connections.lake_root(), self.corpus.name, run_id, connections.mongo_uri())

    def execute(self, context: Context) -> Note:
        run = None
        try:
            run = self.find_run(context)
            return counts(self.work(run, context))
        except (AirflowSkipException, AirflowFailException):
            raise
        except (Exception, AirflowTaskTimeout) as error:
            ours = isinstance(error, TermloomError)
            hopeless = ours and not isinstance(error, UnavailableError)
            if run and (hopeless or context["ti"].try_number > (context["ti"].max_tries or 0)):
                _record_failure(run, str(error) if ours else f"{self.task_id} failed; see its log")
            if hopeless:
                raise AirflowFailException(str(error)) from None
            raise

    def on_spark(self, run: Run, stage: str, *values: str) -> Note:
        from termloom.plugins.routes import on_spark
        from termloom.spark_jobs.job import refuse_published

        refuse_published(run)
        return on_spark(run, stage, *values)


class IngestOperator(StageOperator, SkipMixin):
    def find_run(self, context: Context) -> Run:
        from termloom.spark_jobs.job import begin_run

        dag_run, params = context["dag_run"], context["params"]
        chosen = {"min_frequency": params["min_frequency"]} if params["min_frequency"] else {}
        # A retry keeps this id. Clearing the DAG run starts it anew, and so gives a new one.
        started = (dag_run.start_date or dag_run.run_after).astimezone(UTC)
        run = begin_run(
            connections.lake_root(),
            self.corpus.model_copy(update=chosen),
            f"{started:%Y%m%d-%H%M%S-%f}",
            connections.mongo_uri(),
            full=params["full"],
            dag_run_id=dag_run.run_id,
        )
        context["ti"].xcom_push("run_id", run.id)
        return run

    def work(self, run: Run, context: Context) -> Note:
        from termloom.stages.publish import end_unpublished

        note = self.on_spark(run, "ingest")
        for entry in note["set_aside"]:
            self.log.warning("Set aside %s: %s", entry["source"], entry["reason"])
        if not note["changed"]:
            self.log.info("Nothing has changed since run %s, which stays published.", run.base)
            end_unpublished(run, "unchanged")
        return note

    def execute(self, context: Context) -> Note:
        note = super().execute(context)
        if not note["changed"]:
            context["ti"].xcom_push("return_value", note)  # skip() does not return
            self.skip(context["ti"], self.get_flat_relatives(upstream=False))
        return note


class CheckDocumentsOperator(StageOperator):
    def work(self, run: Run, context: Context) -> Note:
        return self.on_spark(run, "check_documents")


class PreprocessOperator(StageOperator):
    def work(self, run: Run, context: Context) -> Note:
        return self.on_spark(run, "preprocess")


class ScoreOperator(StageOperator):
    def __init__(self, *, metric: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.metric = metric

    def work(self, run: Run, context: Context) -> Note:
        return self.on_spark(run, "score", self.metric)


class KeywordsOperator(ScoreOperator):
    def work(self, run: Run, context: Context) -> Note:
        return self.on_spark(run, "store_keywords", self.metric)


class CollocationsOperator(StageOperator):
    def work(self, run: Run, context: Context) -> Note:
        return self.on_spark(run, "store_collocations")


class ExamplesOperator(StageOperator):
    def work(self, run: Run, context: Context) -> Note:
        return self.on_spark(run, "store_examples")


class CheckScoresOperator(StageOperator):
    def work(self, run: Run, context: Context) -> Note:
        return self.on_spark(run, "check_scores")


class PublishOperator(StageOperator):
    operator_extra_links = (TermsLink(),)

    def work(self, run: Run, context: Context) -> Note:
        from termloom.spark_jobs.stage import timed
        from termloom.stages.publish import publish

        return timed(publish, run)


class FaultOperator(BaseOperator):
    """Stands in for the tasks of a corpus whose file cannot be read, and fails with the reason."""

    def __init__(self, *, fault: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fault = fault

    def execute(self, context: Context) -> None:
        raise AirflowFailException(self.fault)


def counts(note: Note) -> Note:
    """What XCom may carry: a note's numbers, and the lengths of its lists."""
    sized = {key: len(value) if isinstance(value, list) else value for key, value in note.items()}
    return {key: value for key, value in sized.items() if isinstance(value, int | float)}


def _record_failure(run: Run, reason: str) -> None:
    from termloom.stages.publish import end_unpublished

    with suppress(Exception):  # whatever stops this must not hide the first failure
        end_unpublished(run, "failed", reason)
