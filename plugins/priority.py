"""Which task goes first when more are ready than Airflow has workers for."""

from typing import Any

from airflow.sdk import conf
from airflow.task.priority_strategy import PriorityWeightStrategy
from airflow.utils.types import DagRunType

from termloom.pipeline.tasks import EXAMPLES

# More than twice the number of tasks in a refresh.
MANUAL_RUN_WEIGHT = 100


class FinishRunsFirst(PriorityWeightStrategy):
    """Runs that a person started go first, and then the runs that are nearest to their end.

    Airflow's default prefers a run's first tasks, so that all runs would end together, and late.
    """

    def get_weight(self, ti: Any) -> int:
        depth = len(ti.task.get_flat_relative_ids(upstream=True))
        # The run's record is not loaded when its tasks are created, but its id tells its type.
        is_manual = DagRunType.from_run_id(ti.run_id) == DagRunType.MANUAL
        # Of the tasks that run side by side, the longest must not be the last to start.
        is_longest = ti.task_id == EXAMPLES
        return 1 + 2 * depth + int(is_longest) + (MANUAL_RUN_WEIGHT if is_manual else 0)


def queueing() -> dict[str, str]:
    """The default arguments that set how a DAG's tasks wait.

    A task whose pool does not exist never runs, so only Airflow's configuration can name one.
    """
    rule = {"weight_rule": f"{__name__}.{FinishRunsFirst.__name__}"}
    pool = conf.get("termloom", "pool", fallback=None)
    return rule | {"pool": pool} if pool else rule
