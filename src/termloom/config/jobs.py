"""The names of the platform's jobs. Under Airflow, each is the id of a DAG."""

from termloom.config.corpus import DAG_PREFIX

AUDIT_JOB = "termloom_data_quality"
BOOTCAT_JOB = "termloom_bootcat"
SCALABILITY_JOB = "termloom_scalability"


def refresh_job(corpus: str) -> str:
    return DAG_PREFIX + corpus
