"""From the blocks of all pages to a PDF's text, with paragraphs whole across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from termloom.sources.formats.pdf.blocks import Block, Place, is_same_size
from termloom.sources.formats.pdf.characters import Face
from termloom.sources.running_heads import IN_MARGIN, find_running_heads, stops_mid_sentence
from termloom.sources.styled_text import Style, StyledText

# A heading is this many times the size of the body, at least, and has this many lines at most.
HEADING_SIZE, HEADING_LINES = 1.15, 3
# The notes, captions and table rows that may stand between the halves of a paragraph.
MOST_BETWEEN = 60
# In characters. A shorter last line ends its paragraph or its table cell.
SHORTEST_OPEN_LINE = 25
_NOTE_OR_CAPTION = re.compile(r"[\d*†‡]|\w+\.? ?[\dIVX][\d.]*[.:]")


def document_text(pages: list[list[Block]]) -> str:
    blocks = _without_furniture([page for page in pages if page])
    sizes: Counter[float] = Counter()
    for block in blocks:
        sizes[round(block.size, 1)] += sum(len(text) for line in block.lines for text, _ in line)
    body_size = max(sizes, key=sizes.__getitem__, default=0.0)
    text = StyledText()
    text.knows_pages = True
    for paragraph in _paragraphs(blocks):
        lines = [(block.page, line) for block in paragraph for line in block.lines]
        heading = paragraph[0].size >= HEADING_SIZE * body_size and len(lines) <= HEADING_LINES
        for number, (text.page, line) in enumerate(lines, 1):
            for count, (words, face) in enumerate(line, 1):
                ends_line = count == len(line) and number < len(lines)
                text.add(words + "\n" * ends_line, _style(face, heading))
        text.end_paragraph()
    return text.marked_text()


@cache
def _style(face: Face, heading: bool) -> Style:
    is_heading = heading and not face.monospaced
    return Style(bold=face.bold, italic=face.italic, code=face.monospaced, heading=is_heading)


def _without_furniture(pages: list[list[Block]]) -> list[Block]:
    """Leave out running heads, page numbers and watermarks."""
    side_heads = Counter(key for page in pages for key in {_side_key(block) for block in page})
    fewest = 2 if len(pages) <= 4 else 3
    pages = [
        [x for x in page if x.place != Place.SIDE or side_heads[_side_key(x)] < fewest]
        for page in pages
    ]
    pages = [page for page in pages if page]
    texts = [
        [
            IN_MARGIN * (block.place in (Place.MARGIN, Place.ACROSS)) + block.line(number)
            for block in page
            for number in range(len(block.lines))
        ]
        for page in pages
    ]
    is_running_head = (found for page in find_running_heads(texts) for found in page)
    blocks = [block for page in pages for block in page]
    for block in blocks:
        block.lines = [line for line in block.lines if not next(is_running_head)]
    return [block for block in blocks if block.lines]


def _side_key(block: Block) -> tuple[str, int] | None:
    """A running head at the side stands at one height. A label that recurs, as "Note", does not."""
    return (re.sub(r"\d+", "#", block.line(0)), block.height) if block.place == Place.SIDE else None


def _paragraphs(blocks: list[Block]) -> Iterator[list[Block]]:
    """What stands between the parts of a paragraph, such as a footnote, comes after it."""
    taken: set[int] = set()
    for first in range(len(blocks)):
        paragraph = []
        number: int | None = first
        while number is not None and number not in taken:
            taken.add(number)
            paragraph.append(blocks[number])
            number = _continuation(blocks, number, taken)
        if paragraph:
            yield paragraph


def _continuation(blocks: list[Block], number: int, taken: set[int]) -> int | None:
    """The block in which a paragraph goes on, in the next column or on the next page."""
    block = blocks[number]
    if block.place in (Place.SIDE, Place.ACROSS):
        return None
    last = block.line(-1)
    is_open = _is_open(last)
    turned = False
    between: list[Block] = []
    for place in range(number + 1, min(number + MOST_BETWEEN, len(blocks))):
        other = blocks[place]
        if other.place in (Place.SIDE, Place.ACROSS) or place in taken:
            continue
        turned = (
            turned
            or other.page != block.page
            or (other.starts_column and other.place == Place.BODY)
        )
        alike = is_same_size(block.size, other.size) and _is_code(block) == _is_code(other)
        if alike and turned and _continues(block, other, between):
            return place
        is_text = alike and len(other.lines) > 1 and stops_mid_sentence(other.line(0))
        if not is_open or (is_text and not _NOTE_OR_CAPTION.match(other.line(0))):
            return None
        # Small print does not go on past the larger text that follows it.
        if other.size > block.size and not alike and len(other.lines) > HEADING_LINES:
            return None
        between.append(other)
    return None


def _continues(block: Block, other: Block, between: list[Block]) -> bool:
    last, first = block.line(-1), other.line(0)
    if other.page > block.page + 2:
        return False
    if _is_open(last) and first[:1].islower():
        # After a figure or a table, a short line may be one of its labels.
        return not between or len(first) >= SHORTEST_OPEN_LINE or first.endswith(".")
    if _is_bold(block) != _is_bold(other) or (other.place == Place.MARGIN and not _is_open(last)):
        return False
    if between:
        only_notes = all(
            x.size < block.size and not is_same_size(x.size, block.size) for x in between
        )
        return only_notes and not _NOTE_OR_CAPTION.match(first)
    if block.place == Place.MARGIN:
        return _is_open(last)
    # The lines are joined with a line break, which later ends the phrase if the line was short.
    return other.page != block.page or len(last) >= SHORTEST_OPEN_LINE or last.endswith("-")


def _is_open(line: str) -> bool:
    if line.endswith("-"):
        return True
    return len(line) >= SHORTEST_OPEN_LINE and "\t" not in line and line[-1] not in ".!?:。"


def _is_code(block: Block) -> bool:
    return all(face.monospaced for _, face in block.lines[0] + block.lines[-1])


def _is_bold(block: Block) -> bool:
    return all(face.bold for _, face in block.lines[0])
