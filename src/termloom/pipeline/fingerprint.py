"""Short digests of all that affects a result, so that a refresh redoes only what it must."""

from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from pathlib import Path

from termloom.config.corpus import Corpus
from termloom.config.options import Options

_PACKAGE = Path(__file__).parent.parent


def reading_fingerprint(options: Options) -> str:
    """Changes when the same file could give other documents."""
    fields = {"language", "text_column", "split", "encoding"}
    return _digest([options.model_dump_json(include=fields).encode(), _shipped("sources", "text")])


def tagging_fingerprint(options: Options) -> str:
    """Changes when the same passage could give other occurrences."""
    fields = {"tagger", "filters", "stopwords", "max_words", "context"}
    return _digest(
        [
            options.language_code.encode(),
            options.model_dump_json(include=fields).encode(),
            _shipped("text", "methods"),
            _tagger_versions(options),
            *_contents(options.tagger, options.filters, options.stopwords),
        ]
    )


def run_fingerprint(corpus: Corpus) -> str:
    """Changes when the same documents could give other rows."""
    return _digest(
        [
            tagging_fingerprint(corpus).encode(),
            corpus.model_dump_json(exclude={"schedule", "keep_runs"}).encode(),
            _shipped("methods"),
            *_contents(corpus.exclude, corpus.context_words, corpus.reference),
        ]
    )


def _digest(parts: Iterable[bytes]) -> str:
    return blake2b(b"".join(blake2b(part).digest() for part in parts), digest_size=8).hexdigest()


@cache
def _shipped(*folders: str) -> bytes:
    """Termloom's own rules and models: an upgrade redoes only what it changed."""
    return _digest(_contents(*(_PACKAGE / folder for folder in folders))).encode()


def _contents(*paths: Path | str | None) -> Iterable[bytes]:
    for path in (Path(path).expanduser() for path in paths if path):
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        yield from (file.read_bytes() for file in files if file.is_file() and file.suffix != ".pyc")


def _tagger_versions(options: Options) -> bytes:
    from importlib.metadata import distributions

    analyser = {"zh": "rjieba", "ja": "ipadic"}.get(options.language_code)
    names = filter(None, [(options.tagger or "").partition("spacy:")[2], analyser])
    return " ".join(found.version for name in names for found in distributions(name=name)).encode()
