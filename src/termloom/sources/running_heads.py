"""Leaving out what a page repeats: running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Sequence

# Starts a line that stands apart in the top or bottom margin.
IN_MARGIN = "\x01"
_FULL_LINE = 50
_PAGE_NUMBER = re.compile(r"\W*(?:page |p\. ?)?(?:#|[ivx]{1,5})(?: ?(?:of|/) ?#)?\W*")


def find_running_heads(split: Sequence[list[str]]) -> list[list[bool]]:
    """For each line of each page, whether it is a running head or a page number."""
    in_margin = Counter(
        shape for lines in split for shape in {_shape(x) for x in lines if x.startswith(IN_MARGIN)}
    )
    at_edge = Counter(shape for lines in split for shape in {_shape(lines[0]), _shape(lines[-1])})
    anywhere = Counter(_shape(line) for lines in split for line in lines)

    def is_running_head(lines: list[str], place: int) -> bool:
        line = lines[place]
        margin = line.startswith(IN_MARGIN)
        if not margin and 0 < place < len(lines) - 1:
            return False
        shape = _shape(line)
        if _PAGE_NUMBER.fullmatch(shape):
            return True
        # A sentence that also stands in the body is the text's own refrain.
        if shape.endswith(".") and anywhere[shape] > max(in_margin[shape], at_edge[shape]):
            return False
        if margin:
            return in_margin[shape] > 1
        on_most = at_edge[shape] >= max(3, len(split) / 2) and anywhere[shape] == at_edge[shape]
        return on_most and len(lines) > 2 and not shape.endswith(".")

    return [[is_running_head(lines, place) for place in range(len(lines))] for lines in split]


def stops_mid_sentence(line: str) -> bool:
    """Whether it looks like a full line of prose that stops in mid-sentence."""
    return len(line) >= _FULL_LINE and "\t" not in line and not line.endswith(tuple(".!?:。"))


def _shape(line: str) -> str:
    return re.sub(r"\d+", "#", " ".join(line.removeprefix(IN_MARGIN).lower().split()))
