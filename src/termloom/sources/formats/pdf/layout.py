"""One PDF page as blocks of lines: its paragraphs, and what stands in its margins."""

import re
from collections import defaultdict
from itertools import pairwise

from pypdfium2 import PdfPage

from termloom.sources.formats.pdf.blocks import Block, Place, is_same_size, runs_on
from termloom.sources.formats.pdf.characters import Box, Characters, Face
from termloom.sources.formats.pdf.lines import Line, Piece, page_lines
from termloom.sources.formats.pdf.reading_order import in_columns, with_drop_caps
from termloom.sources.running_heads import stops_mid_sentence

# The share of the page's height, at its top and at its bottom, where running heads stand.
MARGIN = 0.13
MARGIN_LINES = 3
# The share of the page's width, at either side, where side heads stand.
SIDE_MARGIN = 0.27
# The greatest distance between the lines of a paragraph, in font sizes. The second limit is for
# running text, which a manuscript may space widely.
WIDEST_PITCH, WIDEST_PROSE_PITCH = 2.5, 3.5
USUAL_PITCH = 1.2
# Lines that are this many times further apart than usual have a gap between them.
GAP = 1.25
_PROSE_CHARACTERS = 40
_LINE_NUMBER = re.compile(r"(\d{1,5})(?:\s+|$)")
_FEWEST_NUMBERED, _PROSE_WORDS = 5, 7


def page_blocks(page: PdfPage, language: str) -> list[Block]:
    characters = Characters(page)
    lines, across = page_lines(characters, language)
    lines = in_columns(with_drop_caps(_without_line_numbers(lines), language))
    lines, at_side = _with_side_heads_apart(lines, characters.page)
    upright = [line for line in lines if line not in at_side]
    spacing = _Spacing(upright)
    foot, head = characters.page.bottom, characters.page.top
    top = _margin(upright, [head - line.baseline for line in upright], head - foot, spacing)
    bottom = _margin(upright, [line.baseline - foot for line in upright], head - foot, spacing)
    if len({*top, *bottom}) == len(upright):
        top, bottom = [], []
    body = [line for line in lines if line not in top and line not in bottom]
    return [
        *_blocks(top, Place.MARGIN, set(), spacing),
        *_blocks(body, Place.BODY, at_side, spacing),
        *_blocks(bottom, Place.MARGIN, set(), spacing),
        *(Block([[(text, Face())]], 0.0, Place.ACROSS) for text in across),
    ]


class _Spacing:
    """The usual distance between lines on a page, which each size of print has for itself."""

    def __init__(self, lines: list[Line]) -> None:
        distances = defaultdict(list)
        for above, line in pairwise(lines):
            if above.baseline - line.baseline > line.size / 2 and is_same_size(
                above.size, line.size
            ):
                distances[round(line.size)].append(above.baseline - line.baseline)
        self._pitches = {size: sorted(found)[len(found) // 4] for size, found in distances.items()}

    def _pitch(self, line: Line) -> float:
        return self._pitches.get(round(line.size), USUAL_PITCH * line.size)

    def is_gap(self, distance: float, above: Line, line: Line) -> bool:
        if distance > GAP * self._pitch(above) and distance > GAP * self._pitch(line):
            return True
        return distance > WIDEST_PITCH * above.size and not stops_mid_sentence(above.text)


def _blocks(lines: list[Line], place: Place, at_side: set[Line], spacing: _Spacing) -> list[Block]:
    blocks: list[Block] = []
    # The text and the side margin each have a last line, and a block that may go on.
    last: dict[bool, tuple[Line, Block]] = {}
    for previous, line in zip([None, *lines], lines, strict=False):
        aside = line in at_side
        above, block = last.get(aside, (None, None))
        if above and block and _goes_on(above, line, spacing, interrupted=previous is not above):
            block.lines.append(line.runs)
        else:
            starts_column = above is None or line.baseline > above.baseline + line.size
            block = Block([line.runs], line.size, Place.SIDE if aside else place, starts_column)
            block.height = round(line.baseline)
            blocks.append(block)
        last[aside] = line, block
    return blocks


def _goes_on(above: Line, line: Line, spacing: _Spacing, *, interrupted: bool) -> bool:
    distance = above.baseline - line.baseline
    if not -line.size < distance < WIDEST_PROSE_PITCH * max(above.size, line.size):
        return False
    if _is_code(above) != _is_code(line):
        # A sentence may wrap so that a line holds nothing but a long name in code font.
        is_wrapped = stops_mid_sentence(above.text) if _is_code(line) else line.text[0].islower()
        return is_wrapped and not spacing.is_gap(distance, above, line)
    same_size = is_same_size(above.size, line.size)
    is_gap = spacing.is_gap(distance, above, line)
    if runs_on(above.text, line.text):
        return same_size or not is_gap
    if not same_size and not is_gap and stops_mid_sentence(above.text):
        # Only a part of one line is in another size.
        return is_same_size(above.pieces[-1].last_size, line.pieces[0].first_size)
    return same_size and not is_gap and not interrupted


def _is_code(line: Line) -> bool:
    return line.runs[0][1].monospaced and all(
        face.monospaced or not any(map(str.isalpha, text)) for text, face in line.runs
    )


def _margin(lines: list[Line], depths: list[float], height: float, spacing: _Spacing) -> list[Line]:
    """The few lines at one edge of the page that stand apart from all the others."""
    ordered = sorted(zip(depths, lines, strict=True), key=lambda x: x[0])[: MARGIN_LINES + 1]
    for count, ((depth, line), (next_depth, inner)) in enumerate(pairwise(ordered), 1):
        if depth < MARGIN * height and spacing.is_gap(next_depth - depth, line, inner):
            return sorted((line for _, line in ordered[:count]), key=lines.index)
    return []


def _with_side_heads_apart(lines: list[Line], page: Box) -> tuple[list[Line], set[Line]]:
    """Make lines of their own of what stands left or right of the text.

    Returns all the lines, and the set of those that stand at the sides.
    """
    prose = [x for line in lines for x in line.pieces if len(x.text) >= _PROSE_CHARACTERS]
    if not prose:
        return lines, set()
    margin = SIDE_MARGIN * (page.right - page.left)
    # A few long lines may stick out into a margin.
    outliers = len(prose) // 10
    left = min(page.left + margin, sorted(x.left - x.size / 2 for x in prose)[outliers])
    right = max(page.right - margin, sorted(x.right + x.size / 2 for x in prose)[-1 - outliers])

    def is_outside(piece: Piece) -> bool:
        return piece.right < left or piece.left > right

    parted, at_side = [], set()
    for line in lines:
        outside = [piece for piece in line.pieces if is_outside(piece)]
        inside = [piece for piece in line.pieces if not is_outside(piece)]
        # The number or bullet of an item stays with it.
        if not outside or (inside and not any(re.search(r"[^\W\d]{3}", x.text) for x in outside)):
            parted.append(line)
            continue
        at_side.add(side := Line(outside))
        parted += [side, Line(inside)] if inside else [side]
    return parted, at_side


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Manuscripts and court papers number each line of their prose."""
    numbers = {line: found for line in lines if (found := _LINE_NUMBER.match(line.text))}
    counting = sum(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(numbers.values()))
    prose = sum(line.text.count(" ") >= _PROSE_WORDS for line in lines)
    if counting < max(_FEWEST_NUMBERED, 0.4 * len(lines)) or prose < counting / 2:
        return lines
    bare = (_without_number(line) if line in numbers else line.pieces for line in lines)
    return [Line(pieces) for pieces in bare if pieces]


def _without_number(line: Line) -> list[Piece]:
    first, *others = line.pieces
    (text, face), *runs = first.runs
    if rest := text.lstrip("0123456789").lstrip():
        runs.insert(0, (rest, face))
    return [first._replace(runs=runs), *others] if runs else others
