"""One PDF page as text, with blank lines where its layout parts paragraphs."""

import re
from itertools import pairwise

from pypdfium2 import PdfPage

from termloom.sources.pdf_lines import Characters, Line, page_lines
from termloom.sources.running_heads import IN_MARGIN, stops_mid_sentence

# The share of the page's height, at its top and at its bottom, where running heads stand.
MARGIN = 0.13
MARGIN_LINES = 3
# In line heights. Only lines of running text, as in a manuscript, may be further apart.
WIDEST_PITCH = 2.2
_LINE_NUMBER = re.compile(r"(\d{1,5})(?:\s+|$)")
_FEWEST_NUMBERED, _PROSE_WORDS = 5, 7


def page_text(page: PdfPage) -> str:
    characters = Characters(page)
    lines, across = page_lines(characters)
    lines = _without_line_numbers(lines)
    if not lines:
        return "\n".join(across)
    foot, head = characters.foot, characters.head
    pitches = sorted(a.bottom - b.bottom for a, b in pairwise(lines) if a.bottom - b.bottom > 1)
    pitch = pitches[len(pitches) // 4] if pitches else 0.0
    top = _margin(lines, [head - line.bottom for line in lines], head - foot, pitch)
    bottom = _margin(lines, [line.bottom - foot for line in lines], head - foot, pitch)
    body = [line for line in lines if line not in top and line not in bottom]
    if not body:
        top, body, bottom = [], lines, []
    texts = [IN_MARGIN + line.text for line in top] + [body[0].text]
    for above, line in pairwise(body):
        resized = abs(above.height - line.height) > 0.15 * min(above.height, line.height)
        parted = resized or _is_gap(above.bottom - line.bottom, above, pitch)
        texts += ["", line.text] if parted else [line.text]
    return "\n".join(texts + [IN_MARGIN + text for text in [*(x.text for x in bottom), *across]])


def _is_gap(distance: float, line: Line, pitch: float) -> bool:
    if distance > 1.25 * pitch:
        return True
    return distance > WIDEST_PITCH * line.height and not stops_mid_sentence(line.text)


def _margin(lines: list[Line], depths: list[float], height: float, pitch: float) -> list[Line]:
    """The few lines at one edge of the page that stand apart from all the others."""
    ordered = sorted(zip(depths, lines, strict=True))[: MARGIN_LINES + 1]
    for count, ((depth, line), (next_depth, _)) in enumerate(pairwise(ordered), 1):
        if depth < MARGIN * height and _is_gap(next_depth - depth, line, pitch):
            return sorted((line for _, line in ordered[:count]), key=lines.index)
    return []


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Manuscripts and court papers number each line of their prose."""
    numbers = {line: found for line in lines if (found := _LINE_NUMBER.match(line.text))}
    counting = sum(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(numbers.values()))
    prose = sum(line.text.count(" ") >= _PROSE_WORDS for line in lines)
    if counting < max(_FEWEST_NUMBERED, 0.4 * len(lines)) or prose < counting / 2:
        return lines
    bare = (x._replace(text=x.text[numbers[x].end() :]) if x in numbers else x for x in lines)
    return [line for line in bare if line.text]
