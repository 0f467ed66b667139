"""Reading the passages that a tagger is trained and tested on."""

from collections.abc import Callable, Sequence

import polars as pl

from termloom.config.options import Options
from termloom.engines.local import LocalEngine
from termloom.errors import UsageError
from termloom.sources import read_documents
from termloom.text.spacy_tagger import fill_tags


def tagged_passages(
    sources: Sequence[str],
    options: Options,
    teacher: str | None = None,
    warn: Callable[[str], None] = print,
) -> pl.DataFrame:
    """Each passage's `text` and `tags`: its own, or else those of the spaCy `teacher`."""
    engine = LocalEngine()
    reading = read_documents(sources, options, engine)
    for skipped in reading.set_aside:
        warn(f"Skipped {skipped.source}: {skipped.reason}")
    passages = engine.collect(reading.documents).sort("text", "tags")
    if teacher:
        tags = fill_tags(passages["text"], passages["tags"], teacher.removeprefix("spacy:"))
        passages = passages.with_columns(tags=tags)
    untagged = passages.filter(pl.col("tags").is_null())
    if len(untagged):
        raise UsageError(
            f"{untagged['source'][0]} has no tags; give CoNLL-U, "
            "or for training text add --teacher with a spaCy model"
        )
    return passages.select("text", "tags")
