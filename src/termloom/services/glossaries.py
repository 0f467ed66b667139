"""Reading the glossary that a check names: a file, or that of a reviewed corpus."""

import logging
from typing import Any

from termloom.config.corpus import corpus_files, read_corpus_file
from termloom.config.home import Home
from termloom.errors import TermloomError, UsageError
from termloom.glossary.checking.options import CheckOptions
from termloom.glossary.checking.rules import Rule, rules_of_file, rules_of_glossary
from termloom.glossary.importing import read_glossary
from termloom.sources.text_files import read_bytes

log = logging.getLogger(__name__)


def prepare_check(settings: dict[str, Any]) -> tuple[CheckOptions, list[Rule]]:
    """With a corpus, the texts are taken to be in its language unless another is given."""
    name = settings.get("corpus")
    if name and not settings.get("glossary"):
        options = CheckOptions.parse({"language": _language_of(name), **settings})
        return options, _rules_of_corpus(name)
    options = CheckOptions.parse(settings)
    assert options.glossary
    data = read_bytes(options.glossary)
    file = read_glossary(str(options.glossary), data, options.language_code, options.target)
    for part in file.skipped:
        log.warning("%s: skipped %s", options.glossary.name, part)
    return options, rules_of_file(file.entries)


def _language_of(name: str) -> str | None:
    files = corpus_files(Home.default().corpora)
    if name not in files:
        known = f"choose from {', '.join(files)}, or " if files else ""
        raise UsageError(f"there is no corpus {name!r}; {known}give a file with --glossary")
    return read_corpus_file(files[name]).get("language")


def _rules_of_corpus(name: str) -> list[Rule]:
    try:
        from termloom.services.endpoints import Endpoints
        from termloom.services.platform import Platform
        from termloom.store.mongo import open_corpus
        from termloom.store.reviews import Reviewer
    except ImportError as error:
        raise TermloomError(
            f"reading a corpus's glossary needs {error.name}; install Termloom's `review` extra, "
            "or give a file with --glossary"
        ) from None
    endpoints = Endpoints(Platform(Home.default()))
    with endpoints.mongodb_in_use(), open_corpus(endpoints.mongodb(), name) as database:
        return rules_of_glossary(Reviewer(database, "").glossary())
