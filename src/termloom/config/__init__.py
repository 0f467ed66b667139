"""The options of a run, the corpus file and the home folder."""
