"""What a rule of review returns, and how it refuses a change made from an outdated page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from termloom.errors import TermloomError
from termloom.glossary.entries import Entry

# Entries by their id. None removes an entry.
Edits = Mapping[str, Entry | None]
# A regrouping, such as a merge, moves variants between entries. It is undone whole or not at all.
Kind = Literal["decision", "edit", "regrouping"]


@dataclass(frozen=True)
class Outcome:
    summary: str  # says what really happened, which may be nothing
    edits: Edits
    kind: Kind = "edit"


@dataclass(frozen=True)
class Clash:
    """A field that someone else changed after the user's page was loaded."""

    field: str  # "usage" for a variant
    theirs: str | None  # None if the variant has left the entry
    yours: str | None  # None if the user wants to delete the variant
    by: str | None
    variant: str | None = None

    def __str__(self) -> str:
        who = self.by or "someone"
        if self.theirs is None:
            return f"“{self.variant}” has just been split off or deleted"
        if self.variant:
            return f"{who} has just made “{self.variant}” {self.theirs}"
        return f"{who} has just changed the {self.field.replace('_', ' ')} to “{self.theirs}”"


class StaleError(TermloomError):
    """Someone else's change came first, and this one would overwrite it."""

    def __init__(self, message: str, clashes: Sequence[Clash] = ()) -> None:
        super().__init__(message)
        self.clashes = clashes


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
