"""One refresh of one corpus."""

from dataclasses import dataclass, field
from typing import Any

from termloom.config.corpus import Corpus
from termloom.errors import TermloomError
from termloom.store.lake import Lake


@dataclass(frozen=True)
class Run:
    corpus: Corpus
    id: str  # letters, digits, "_" and "-"; a later run has a greater id
    lake: Lake
    mongo_uri: str = field(repr=False)
    base: str | None = None  # the run that was published when this one began
    full: bool = False  # reuse nothing from the base run

    def table(self, name: str) -> str:
        return self.lake.table(self.id, name)

    def note(self, stage: str) -> dict[str, Any]:
        note = self.lake.read_note(self.id, stage)
        if note is None:
            raise TermloomError(f"{stage} has not finished for run {self.id}; start a new refresh")
        return note
