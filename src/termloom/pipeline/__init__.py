"""The steps of a run: what the DAGs, the Spark jobs and the command call."""
