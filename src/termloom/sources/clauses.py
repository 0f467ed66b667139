"""Cutting a document into clauses, each of which then counts as a document."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise

from termloom.sources.markup import BLOCK, CLOSE, LINE, OPEN, PAGE, with_stated_lines
from termloom.sources.records import Record
from termloom.text.markers import LEAD, MARKER

PAGE_MARKER = r"(?i)\(\s*pages?\s*\d+(?:\s*(?:[-–—,;&]|to|and)\s*\d+)*\s*\)"


def clauses(record: Record, split: str | None) -> Iterator[Record]:
    """The pieces between matches of `split`, numbered if there are several."""
    if not split or record.fault:
        yield record
        return
    text, tags = MARKER.sub("", record.text), record.tags
    matches = re.finditer(PAGE_MARKER if split == "pages" else split, text)
    bounds = [(0, 0), *(match.span() for match in matches), (len(text), len(text))]
    spans = [slice(start, end) for (_, start), (end, _) in pairwise(bounds)]
    spans = [span for span in spans if re.search(r"\w", text[span])] or [slice(0, 0)]
    marked = with_stated_lines(record.text, record.line or 1) if record.verbatim else record.text
    for number, (span, piece) in enumerate(zip(spans, _pieces(marked, spans), strict=True), 1):
        # A clause is quoted from its pages, whose line breaks fall anywhere in a sentence.
        yield record._replace(
            text=" ".join(piece.split()) if split == "pages" and not tags else piece.strip(),
            tags=tags and tags[span].strip(),
            title=record.title if number == 1 else "",
            clause=str(number) if len(spans) > 1 else None,
            verbatim=False,
        )


def _pieces(marked: str, spans: Sequence[slice]) -> Iterator[str]:
    """Spans of the bare text with their markers. Each repeats those that hold where it starts."""
    text = MARKER.sub("", marked)
    markers: deque[tuple[int, str]] = deque()
    removed = 0
    for match in MARKER.finditer(marked):
        markers.append((match.start() - removed, match[0]))
        removed += len(match[0])
    place: dict[str, str] = {}
    opened: list[str] = []

    def take() -> str:
        _, marker = markers.popleft()
        kind = marker[1:2]
        if kind in (PAGE, LINE, BLOCK):
            place[kind] = marker
        elif kind == OPEN:
            opened.append(marker)
        elif (opening := LEAD + OPEN + marker[2:]) in opened:
            opened.remove(opening)
        return marker

    for span in spans:
        while markers and markers[0][0] <= span.start:
            take()
        parts, at = [*place.values(), *opened], span.start
        while markers and (offset := markers[0][0]) < span.stop:
            parts += [text[at:offset], take()]
            at = offset
        closing = [marker.replace(OPEN, CLOSE) for marker in opened]
        yield "".join([*parts, text[at : span.stop], *closing])
