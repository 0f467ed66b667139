"""Why a task failed, in words for the pages.

A failing task leaves its reason in XCom, because Airflow's database is up even when MongoDB is
what failed. Everyone who may read the corpus sees the reason, so it must hold no secret.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from airflow.sdk import get_current_context
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException, AirflowTaskTimeout
from airflow.sdk.log import redact

from termloom.errors import TermloomError, UnavailableError, without_url_secrets
from termloom.pipeline.corpus import Corpus

XCOM_KEY = "failure"
MARKED_FAILED = "someone marked the run as failed in Airflow; start a new one"

# A command in backticks matches first, so that the options inside it stay as they are.
_OPTION = re.compile(r"`[^`]*`|(?<!\S)--(?P<option>[a-z][a-z-]*)|^(?P<field>\w+)(?=: )")


def is_retryable(error: BaseException) -> bool:
    """Whether a retry might succeed. A mistake in the input or settings would only recur."""
    return isinstance(error, UnavailableError) or not isinstance(error, TermloomError)


@contextmanager
def reporting_failure() -> Iterator[None]:
    """Leave the reason for a failure in XCom, and skip the retries if they cannot help."""
    try:
        yield
    except AirflowSkipException:
        raise
    except (Exception, AirflowTaskTimeout) as error:
        with suppress(Exception):  # a second failure must not hide the first
            context = get_current_context()
            context["ti"].xcom_push(XCOM_KEY, explain(error, context["task"]))
        if not is_retryable(error):
            raise AirflowFailException(str(error)) from None
        raise


def explain(error: BaseException, task: Any) -> str:
    """The cause and the remedy. Other libraries' messages are never quoted: they may hold keys."""
    name = f"the task {task.task_id}"
    if isinstance(error, TermloomError):
        titles = {field: task.params.get_param(field).schema.get("title") for field in task.params}
        return _without_secrets(_in_form_terms(str(error), titles))
    if isinstance(error, AirflowTaskTimeout):
        hours = task.execution_timeout.total_seconds() / 3600
        return (
            f"{name} did not end within its limit of {hours:g} h; check that Spark and the "
            "sources answer, or give Spark more cores, then start a new run"
        )
    if isinstance(error, MemoryError):
        return f"{name} ran out of memory; free some, then start a new run"
    if isinstance(error, OSError) and error.strerror:
        return (
            f"the system stopped {name} ({_without_secrets(error.strerror)}); check the free "
            "space, the permissions and the network, then start a new run"
        )
    if str(error).startswith("Cannot execute: "):  # how SparkSubmitHook reports an exit code
        return (
            f"spark-submit failed in {name}; check with `termloom doctor` that the cluster is "
            "up and has this release, then start a new run"
        )
    return (
        f"{name} crashed with {type(error).__name__}, which is a fault in Termloom; start a new "
        "run, and if that crashes too, report the fault with the task's log"
    )


def killed(task_id: str) -> str:
    """The reason to show for a task that failed without leaving one in XCom."""
    return (
        f"the task {task_id} was killed, as happens when the machine runs out of memory or the "
        "platform is stopped; check the free memory, then start a new run"
    )


def _in_form_terms(message: str, titles: Mapping[str, str | None]) -> str:
    """Replace the command's options by the fields of the DAG's form or of the corpus file."""

    def rename(found: re.Match[str]) -> str:
        name = (found["option"] or found["field"] or "").replace("-", "_")
        if title := titles.get(name) or titles.get(f"{name}s"):
            return f"“{title}”"
        if found["option"] and name in Corpus.model_fields:
            return f"the setting `{name}`"
        return found[0]

    return _OPTION.sub(rename, message)


def _without_secrets(message: str) -> str:
    """Airflow's own masker knows the passwords of the connections that the task has read."""
    return str(redact(without_url_secrets(message)))
