"""A block of lines on a PDF page: a paragraph, or as much of one as stands in one column."""

import json
from dataclasses import dataclass
from enum import IntEnum

from termloom.sources.formats.pdf.characters import Face
from termloom.sources.formats.pdf.lines import Run
from termloom.sources.running_heads import stops_mid_sentence

# Sizes of print that differ by less than this share are the same.
SIZE_TOLERANCE = 0.07


class Place(IntEnum):
    BODY = 0
    MARGIN = 1  # at the top or the bottom
    SIDE = 2
    ACROSS = 3  # at an angle to the text, as a watermark is


@dataclass(eq=False)
class Block:
    lines: list[list[Run]]
    size: float
    place: Place
    starts_column: bool = False
    height: int = 0  # of its first line on the page
    page: int = 0

    def line(self, number: int) -> str:
        return "".join([text for text, _ in self.lines[number]])


def is_same_size(one: float, other: float) -> bool:
    return abs(one - other) <= SIZE_TOLERANCE * max(one, other)


def runs_on(line: str, following: str) -> bool:
    """Whether the words themselves show that a sentence goes on from one line to the other."""
    is_open = stops_mid_sentence(line) or (line.endswith("-") and line[-2:-1].isalpha())
    return is_open and following[:1].islower() and "\t" not in following


def serialise(blocks: list[Block]) -> str:
    return json.dumps([[x.lines, x.size, x.place, x.starts_column, x.height] for x in blocks])


def deserialise(text: str, page: int) -> list[Block]:
    return [
        Block(
            [[(words, Face(*face)) for words, face in line] for line in lines],
            size,
            Place(place),
            starts_column,
            height,
            page,
        )
        for lines, size, place, starts_column, height in json.loads(text)
    ]
