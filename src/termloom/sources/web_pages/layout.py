"""The blocks of one page that may be furniture. Only the site's other pages can tell.

Three kinds are suspected: a list of links, a bar of links in the page's margins, and any other
paragraph in the margins. The margins are what comes before the page's title, and what follows the
last paragraph that is set like its body text.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

from xxhash import xxh3_64_intdigest

from termloom.sources.web_pages.paragraphs import Block, Link, Page, Paragraph

LIST_LINKS = 3  # a list of links has at least so many
TABLE_LINKS = 8  # or so many, if they are cells, as one row of data may hold a few
LINK_SHARE = 0.4  # of the characters of an entry in such a list
BAR_LABELS = 4  # the most texts in a bar that are no links, such as the titles of other pages
LABEL_WORDS = 6
CAPTION_WORDS = 4
PROSE_WORDS = 15
MARGIN_PARAGRAPHS = 60  # at each end
MOST_CLUES = 12  # for one block

_SENTENCE_END = re.compile(r"[.!。][\"'”’»)]*$")
_DIGITS = re.compile(r"\d+")
_LISTS = ("ul", "ol", "dl", "table")


class Suspect(NamedTuple):
    """Paragraphs that may be furniture. They are if `repeats` or `targets` passes its test."""

    start: int
    end: int
    repeats: list[int]  # hashes of its place with parts of its text; one must recur on many pages
    targets: list[int]  # hashes of the pages that it links to; most must be in the site


class Layout(NamedTuple):
    outline: int  # the same for copies and versions of one page
    suspects: list[Suspect]

    def dump(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def load(cls, text: str) -> "Layout":
        outline, suspects = json.loads(text)
        return cls(outline, [Suspect(*suspect) for suspect in suspects])


def page_key(path: str) -> int:
    """Stands for a page both in its file's path and in links to it, from whatever folder."""
    steps = [step for step in unquote(re.split("[#?]", path)[0]).lower().split("/") if step]
    names = [re.sub(r"\.(?:x?html?|php|aspx?)$", "", step) for step in steps[-2:]]
    if names[-1:] == ["index"]:
        names.pop()
    return _hash(*names[-1:])


def own_contents(page: Page) -> set[int]:
    """The paragraphs that list the page's own sections."""
    return {
        number
        for run, links in _link_lists(page.paragraphs)
        if _are_within_page(links)
        for number in run
    }


def layout_of(page: Page, title: str) -> Layout:
    """`title` is that of the page's window. No two suspects overlap."""
    paragraphs = page.paragraphs
    margins = _Margins(page, title)
    suspects, taken = [], set[int]()
    for suspect in (*margins.bars(), *_lists_of_pages(paragraphs), *margins.paragraphs()):
        # A list that runs on into a bar is cut short, not passed over.
        free = [n for n in range(suspect.start, suspect.end) if n not in taken]
        if free and free[-1] - free[0] == len(free) - 1:
            suspects.append(suspect._replace(start=free[0], end=free[-1] + 1))
            taken.update(free)
    headings = [paragraph.bare for paragraph in paragraphs if paragraph.is_heading]
    opening = paragraphs[margins.body].bare[:40] if margins.body < len(paragraphs) else ""
    return Layout(_hash(title, *headings, opening), sorted(suspects))


class _Margins:
    def __init__(self, page: Page, title: str) -> None:
        self.page, paragraphs = page, page.paragraphs
        self.places: dict[int, int] = {}
        for block in page.blocks:
            self.places[id(block)] = _hash(self.places.get(id(block.parent)), block.name)
        self.title = _title_heading(paragraphs, title)
        after_title = range((self.title or 0), len(paragraphs))
        # The first paragraph of body text, and the first one of the lower margin.
        self.body = next((n for n in after_title if _is_prose(paragraphs[n])), len(paragraphs))
        self.foot = self._foot()

    def _place(self, paragraph: Paragraph) -> int:
        return self.places[id(paragraph.block)]

    def _foot(self) -> int:
        paragraphs = self.page.paragraphs
        if self.body == len(paragraphs):
            return 0 if self.title is None else self.title + 1
        body = paragraphs[self.body]
        # A page with no classes sets its footer like the rest: after a rule, or in a last <div>.
        last = self.page.blocks[-1]
        while last.parent and last.parent.tag != "body":
            last = last.parent
        rules = [block.start for block in self.page.blocks if block.tag == "hr"][-1:]
        apart = [*rules, *([last.start] if last.tag == "div" else [])]
        end = min((n for n in apart if n > self.body), default=len(paragraphs))
        if any(paragraph.is_heading for paragraph in paragraphs[end:]):
            end = len(paragraphs)
        return 1 + next(
            n
            for n in reversed(range(self.body, end))
            if n == self.body
            or (self._place(paragraphs[n]) == self._place(body) and not _is_notice(paragraphs[n]))
        )

    def bars(self) -> Iterator[Suspect]:
        """The outermost blocks in the margins that hold links and little else."""
        paragraphs, reached = self.page.paragraphs, 0
        for block in self.page.blocks:
            in_margin = block.end <= self.body or block.start >= self.foot
            if not in_margin or block.start < reached or block.start == block.end:
                continue
            if block.first_link == block.last_link or self.title in range(block.start, block.end):
                continue
            own = paragraphs[block.start : block.end]
            links = self.page.links[block.first_link : block.last_link]
            if block.start >= self.foot and _goes_on_a_sentence(paragraphs, block.start):
                reached = block.end
                continue
            labels = [paragraph for paragraph in own if not _is_entry(paragraph)]
            if len(labels) > min(BAR_LABELS, len(links)) or any(map(_is_prose, labels)):
                continue
            place, reached = self.places[id(block)], block.end
            parts = [part for link in links[:MOST_CLUES] for part in (link.target, link.label)]
            parts += [paragraph.bare.partition(":")[0] for paragraph in own[:MOST_CLUES]]
            # Where every text changes from page to page, the place alone must tell.
            if not labels and not self._is_beside_body_text(block):
                parts = ["any text"]
            repeats = sorted({_hash(place, part) for part in parts if part})
            captions = sum(label.block.tag not in ("li", "dt") for label in labels)
            is_list = len(links) >= LIST_LINKS * max(1, captions)
            yield Suspect(block.start, block.end, repeats, _targets(links) if is_list else [])

    def _is_beside_body_text(self, block: Block) -> bool:
        """A plain list or a lone link may be what the author wrote."""
        paragraphs = self.page.paragraphs
        if self.title is not None and block.end <= self.title:
            return False
        return block.tag in _LISTS or (
            block.name == "p." and len(paragraphs[block.start].links) < 2
        )

    def paragraphs(self) -> Iterator[Suspect]:
        paragraphs = self.page.paragraphs
        head = range(self.body if self.title is None else self.title)[:MARGIN_PARAGRAPHS]
        foot = range(self.foot, len(paragraphs))[-MARGIN_PARAGRAPHS:]
        for number in (*head, *foot):
            paragraph = paragraphs[number]
            above_title = self.title is not None and number < self.title
            if above_title or paragraph.links or _is_notice(paragraph) or self._is_aside(number):
                shape = _DIGITS.sub("0", paragraph.bare)
                yield Suspect(number, number + 1, [_hash(self._place(paragraph), shape)], [])

    def _is_aside(self, number: int) -> bool:
        """Headings, terms and the labels of tables recur in a site's real content too."""
        paragraph = self.page.paragraphs[number]
        if paragraph.is_heading or number < self.body:
            return False
        block: Block | None = paragraph.block
        while block and block.start > self.body:
            if block.tag in _LISTS:
                return False
            block = block.parent
        return True


def _title_heading(paragraphs: list[Paragraph], title: str) -> int | None:
    """The heading that the window's title starts with, or else the first of the highest rank."""
    headings = [number for number, paragraph in enumerate(paragraphs) if paragraph.is_heading]
    return min(
        headings,
        key=lambda n: (not title.startswith(paragraphs[n].bare), paragraphs[n].block.tag),
        default=None,
    )


def _is_prose(paragraph: Paragraph) -> bool:
    if paragraph.is_heading or paragraph.linked >= 0.9 * len(paragraph.bare):
        return False
    text = paragraph.bare
    return bool(_SENTENCE_END.search(text[-4:])) or (
        text.count(" ") >= PROSE_WORDS and not _is_entry(paragraph)
    )


def _is_notice(paragraph: Paragraph) -> bool:
    return "©" in paragraph.bare or _is_entry(paragraph)


def _is_entry(paragraph: Paragraph) -> bool:
    text, linked = paragraph.bare, paragraph.linked
    if not linked or paragraph.is_heading:
        return False
    if linked >= len(text):
        return True
    return linked >= LINK_SHARE * len(text) and not _SENTENCE_END.search(text[-4:])


def _link_lists(paragraphs: list[Paragraph]) -> Iterator[tuple[range, list[Link]]]:
    """Runs of links. In an index, short items that are no links stand between them."""

    def belongs(number: int) -> bool:
        paragraph = paragraphs[number]
        if paragraph.block.tag in ("li", "dt") and paragraph.bare.count(" ") < LABEL_WORDS:
            return True
        return _is_entry(paragraph)

    for inside, numbers in groupby(range(len(paragraphs)), belongs):
        run = list(numbers)
        entries = [n for n in run if _is_entry(paragraphs[n])] if inside else []
        if 2 * len(entries) <= len(run) or _goes_on_a_sentence(paragraphs, entries[0]):
            continue
        start, end = entries[0], entries[-1] + 1
        links = [link for n in entries for link in paragraphs[n].links]
        in_table = all(paragraphs[n].block.tag == "td" for n in entries)
        if len(entries) > 1 and _has_caption(paragraphs, start, end, links):
            yield range(start - 1, end), links
        elif len(links) >= (TABLE_LINKS if in_table else LIST_LINKS):
            yield range(start, end), links


def _goes_on_a_sentence(paragraphs: list[Paragraph], start: int) -> bool:
    """As after "The tool has these modes:". The items are then content, linked or not."""
    before, block = paragraphs[start - 1].bare if start else "", paragraphs[start].block
    is_item = "li" in (block.tag, block.parent and block.parent.tag)
    return is_item and before.endswith((":", "：")) and before.count(" ") >= CAPTION_WORDS


def _has_caption(paragraphs: list[Paragraph], start: int, end: int, links: list[Link]) -> bool:
    """Whether a box holds only the list and a few words above it, such as "Table of Contents"."""
    caption = paragraphs[start - 1]
    if not start or caption.bare.count(" ") >= CAPTION_WORDS or _is_prose(caption):
        return False
    if caption.block.tag == "h1" or (caption.is_heading and not _are_within_page(links)):
        return False
    box = caption.block
    while box.parent and box.end < end:
        box = box.parent
    return (box.start, box.end) == (start - 1, end) and box.tag not in ("body", "tr", "dl")


def _are_within_page(links: list[Link]) -> bool:
    return all(link.target.startswith("#") for link in links)


def _lists_of_pages(paragraphs: list[Paragraph]) -> Iterator[Suspect]:
    for run, links in _link_lists(paragraphs):
        yield Suspect(run.start, run.stop, [], _targets(links))


def _targets(links: Iterable[Link]) -> list[int]:
    """An even sample of the pages that are linked."""
    paths = list(dict.fromkeys(link.target.partition("#")[0] for link in links))
    return [page_key(path) for path in paths[:: 1 + len(paths) // MOST_CLUES] if path]


def _hash(*parts: object) -> int:
    return xxh3_64_intdigest("\0".join(map(str, parts)).encode(errors="replace"))
