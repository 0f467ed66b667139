"""The first stage: reading the user's word lists, and the sources into the table `documents`."""

from collections.abc import Callable
from dataclasses import dataclass, field

from termloom import progress
from termloom.config.options import Options
from termloom.engines import Engine
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.pipeline.word_lists import read_word_lists
from termloom.pipeline.workspace import StageResult, Workspace
from termloom.sources import Reading, SetAside
from termloom.sources.other_languages import OtherLanguages

Reader = Callable[[Options, Engine], Reading]


@dataclass(frozen=True)
class Ingested(StageResult):
    NAME = "ingest"

    documents: int
    files: int
    set_aside: list[SetAside]
    duplicates: int  # documents that repeat another's text; dropped only with `dedupe`
    empty: int  # files and cells with no text, which are no documents
    superseded: int = 0  # PubMed records that a later one revised or deleted
    empty_files: dict[str, int] = field(default_factory=dict)  # how many of `empty` each file has
    other_languages: OtherLanguages | None = None  # what was left out for its language
    characters: int | None = None  # of all that was read; a lake of format 1 does not say

    @property
    def warnings(self) -> list[str]:
        return [str(note) for note in (*self.set_aside, self.other_languages) if note]


def ingest(workspace: Workspace, read: Reader) -> Ingested:
    begin_reading(workspace)
    return save_reading(workspace, read(workspace.options, workspace.engine))


def begin_reading(workspace: Workspace) -> None:
    """Reading may take long, so a wrong word list, tagger or filter file is reported before it."""
    lists = workspace.record(read_word_lists(workspace.options))
    Matcher.from_options(workspace.options, lists)
    progress.begin("Reading")


def save_reading(workspace: Workspace, found: Reading) -> Ingested:
    """The documents keep the ids that their files give them: see `with_distinct_ids`."""
    workspace.save("documents", found.documents)
    return workspace.record(
        Ingested(
            documents=found.count,
            files=found.files,
            set_aside=found.set_aside,
            duplicates=found.duplicates,
            empty=found.empty,
            superseded=found.superseded,
            empty_files=found.empty_files,
            other_languages=found.other_languages,
            characters=found.characters,
        )
    )
