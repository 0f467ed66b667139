"""Tag a run's documents and count its candidate terms."""

from termloom.spark_jobs.job import arguments, submit

if __name__ == "__main__":
    submit(arguments(__doc__).parse_args(), "preprocess")
