"""Adding a corpus to the embedded platform."""

from termloom.errors import TermloomError
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.word_lists import read_word_lists
from termloom.sources.files import find_files
from termloom.sources.locations import redacted


def check_corpus(corpus: Corpus) -> None:
    """Check the sources and other files now, so that a mistake does not fail a nightly refresh."""
    sources = [*corpus.sources, *([corpus.target_source] if corpus.target_source else [])]
    for source, files in find_files(sources).items():
        if not files:
            raise TermloomError(f"{redacted(source)} holds no files; check the path")
    if corpus.reference:
        find_files([corpus.reference])
    Matcher.from_options(corpus, read_word_lists(corpus))  # reads the user's other files
