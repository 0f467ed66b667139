"""The column `as_found`, by which an import tells a person's edit from an untouched cell.

For each row it records what Termloom filled in from the text. The record travels with its row, so
it holds after the sheet has been sorted or saved in another format, and after the corpus changed.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from xxhash import xxh32_hexdigest

from termloom.glossary import plain

AS_FOUND = "as_found"
# In the columns that give the status of a translation, and of a definition.
UNCONFIRMED, FOUND, ADOPTED = "unconfirmed", "found in the text", "adopted"
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class AsFound:
    # By `column_name`, the spellings that nobody chose. Those that a person deleted earlier stay
    # listed, so that they count as deleted again.
    spellings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    digests: Mapping[str, str] = field(default_factory=dict)  # of the definition and the example

    @classmethod
    def parse(cls, cell: str) -> Self:
        """Raises ValueError for a cell that Termloom did not write."""
        match json.loads(cell):
            case [dict(spellings), dict(digests)] if all(map(_are_texts, spellings.values())):
                return cls(spellings, digests)
        raise ValueError(cell)

    def __str__(self) -> str:
        return _encode([self.spellings, self.digests])


def column_name(holds: str, language: str | None) -> str:
    """A column is known by what it holds, since a client may well change its heading."""
    return f"{holds} {language}" if language else holds


def digest(text: str) -> str:
    return xxh32_hexdigest(plain(text).encode())


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
