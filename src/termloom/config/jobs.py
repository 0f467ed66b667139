"""The names of the platform's jobs. Under Airflow, each is the id of a DAG."""

from datetime import UTC, datetime

from termloom.config.corpus import DAG_PREFIX

AUDIT_JOB = "termloom_data_quality"
BOOTCAT_JOB = "termloom_bootcat"
SCALABILITY_JOB = "termloom_scalability"


def refresh_job(corpus: str) -> str:
    return DAG_PREFIX + corpus


def audit_task(corpus: str) -> str:
    return f"audit_{corpus}"


def id_at(moment: datetime) -> str:
    """The id of a run, audit or experiment. A later one sorts after an earlier one."""
    return f"{moment.astimezone(UTC):%Y%m%d-%H%M%S-%f}"
