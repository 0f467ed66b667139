"""Rank a run's candidate terms by one metric."""

from termloom.methods.terms.metrics import METRICS
from termloom.spark_jobs.job import arguments, submit

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--metric", required=True, choices=METRICS)
    given = parser.parse_args()
    submit(given, "score", given.metric)
