"""Adding a corpus to the embedded platform."""

from pathlib import Path

from termloom.config.corpus import Corpus, as_yaml, corpus_files
from termloom.config.home import Home, write_private
from termloom.errors import TermloomError, UsageError
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.sources.files import find_files
from termloom.sources.locations import redacted


def check_corpus(corpus: Corpus) -> None:
    """Raise now what would otherwise fail in the night."""
    for source, files in find_files(corpus.sources).items():
        if not files:
            raise TermloomError(f"{redacted(source)} holds no files; check the path")
    if corpus.reference:
        find_files([corpus.reference])
    Matcher.from_options(corpus)  # reads the user's tagger, filters and stop words


def save_corpus(home: Home, corpus: Corpus, *, replace: bool) -> Path:
    folder, text = home.folder("corpora"), as_yaml(corpus)
    file = corpus_files(folder).get(corpus.name, folder / f"{corpus.name}.yaml")
    if file.exists() and file.read_bytes() == text.encode():
        return file
    if file.exists() and not replace:
        raise UsageError(f"the corpus {corpus.name} exists; edit {file}, or add --replace")
    write_private(file, text)
    return file
