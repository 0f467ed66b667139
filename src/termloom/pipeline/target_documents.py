"""The stage that reads `target_source` into the table `target_documents`."""

from dataclasses import dataclass

from termloom.config.options import READING, Options
from termloom.pipeline.workspace import StageResult, Workspace
from termloom.sources import read_documents


@dataclass(frozen=True)
class TargetDocuments(StageResult):
    NAME = "target-documents"

    documents: int
    notes: list[str]


def read_target_documents(workspace: Workspace) -> TargetDocuments | None:
    """A refresh does this with ingest, because `target_source` is not stored with its run."""
    options = workspace.options
    if options.target_source is None:
        return None
    # Translations are read with the same options as their originals, except `dedupe`: two equal
    # translations may belong to different originals.
    settings = options.model_dump(include=set(READING) - {"language", "dedupe"})
    plain = Options(language=options.target, **settings)
    reading = read_documents([options.target_source], plain, workspace.engine)
    workspace.save("target_documents", reading.documents)
    notes = [f"Set aside the translation {file}: {reason}" for file, reason in reading.set_aside]
    if reading.other_languages:
        notes.append(f"In the translations: {reading.other_languages}")
    return workspace.record(TargetDocuments(reading.count, notes))
