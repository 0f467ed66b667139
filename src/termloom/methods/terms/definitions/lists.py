"""Definitions that the layout shows: the items of a law's list, a glossary or a table.

In a passage's text, each paragraph, list item and table cell ends with a blank line.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from termloom.methods.terms.definitions import Finding, Span
from termloom.methods.terms.definitions.cues import Cues
from termloom.sources.markup import Markup

STATED, LISTED, LIKELY = 6.0, 5.0, 0.8
# A list item with all its sub-items. An entry's text may not be longer either.
LONGEST_ITEM = 5_000
# Unless a heading or lead-in announces definitions, a list needs this many items of one form.
FEWEST_ITEMS = 3

_NUMBER = (
    r"(?:\(?(?:\d{1,3}(?:\.\d{1,3})*[a-z]?|[a-z]{1,2}|[ivx]{1,5})(?:°\.|[.)°])"
    r"|\d+(?:\.\d+)+|[-–—•*])"
)
_QUOTED = r"""["'“„‘‚«‹»] ?(?P<{}>\w(?:[^"“”„«»‹›\n]{{0,90}}?[^\s"“”„«»])?),? ?["'”“’‘»›«](?!\w)"""
_PLAIN = r"(?P<term>[^\W\d_](?:[^\n:;,.!?()–—=]|\.(?=\w)){0,70}?)(?: \((?P<alias>[^()\n]{1,60})\))?"
_TERM_WORDS = 8
_CLOSED = re.compile(r"""[.!?]["'”’»)\]]*$""")
_OPEN = re.compile(r"[:;,]$|[;,] \w{1,5}$")
_HEADING = re.compile(r"(?m)^[^\na-z].{0,60}\w$")
_PARAGRAPH_END = re.compile("\n\n")
_BEFORE_QUOTED = re.compile(r"""[\n.;:](?: |(?<=\n)\n)(?=[^"'“„‘‚«‹»]{0,40}+["'“„‘‚«‹»])""")
_NUMBERED = re.compile(rf"{_NUMBER}(?=\s|$)")
_ALONE = re.compile(rf"{_NUMBER}$")


class Item(NamedTuple):
    """The start of what may be one definition."""

    start: int
    number: str
    terms: list[Span]
    body: int  # where its defining words start
    form: str  # "stated", "quoted", "verb", "marked", "colon", "cell" or "bare"


class Listed(NamedTuple):
    finding: Finding
    # If not empty, it counts only if its text is a noun phrase that starts with one of these
    # letters (see `symbols`). Manuals set options and instructions out as they do definitions.
    openings: str


@dataclass(frozen=True)
class Layout:
    """A passage's text, and the spans of each kind of its markup."""

    text: str
    markup: Sequence[dict[str, int]]

    @cached_property
    def _ends(self) -> dict[tuple[int, int], int]:
        return {(span["kind"], span["start"]): span["end"] for span in self.markup}

    def marked(self, span: Span, *kinds: Markup) -> bool:
        ends = self._ends
        return bool(ends) and any(ends.get((kind, span[0]), -1) >= span[1] for kind in kinds)

    @cached_property
    def _headings(self) -> list[re.Match[str]]:
        return list(_HEADING.finditer(self.text))

    def heading_above(self, offset: int) -> str:
        """The nearest short paragraph that has no closing punctuation."""
        passed = bisect_left(self._headings, offset, key=lambda heading: heading.end())
        return self._headings[passed - 1][0] if passed else ""

    def paragraph_end(self, start: int) -> int:
        end = self.text.find("\n\n", start)
        return len(self.text) if end < 0 else end

    def item_end(self, start: int, limit: int, number: str = "") -> int:
        """Where the paragraph at `start` ends, with the sub-items that finish its sentence."""
        text, end = self.text, min(self.paragraph_end(start), limit)
        inner = _style(found[0]) if (found := _NUMBERED.match(text, start)) else None
        while end + 2 < limit and end - start < LONGEST_ITEM:
            following = min(self.paragraph_end(end + 2), limit)
            style = _style(found[0]) if (found := _NUMBERED.match(text, end + 2)) else None
            if self.marked((end + 2, end + 3), Markup.HEADING) or style == _style(number):
                break
            last = text[max(start, text.rfind("\n", start, end) + 1) : end]
            goes_on = style is not None or text[end + 2].islower()
            unfinished = _OPEN.search(last) or _ALONE.match(last)
            if not (
                unfinished or (style and style == inner) or (goes_on and not _CLOSED.search(last))
            ):
                break
            end, inner = following, inner or style
        return end


def _starts(gap: re.Pattern[str], text: str) -> list[int]:
    """Trying an item's regex only here is far quicker than searching with it."""
    return [0, *(found.end() for found in gap.finditer(text))]


def _style(number: str) -> str:
    """What the numbers of one list have in common: "(a)" for "(c)", and "1." for "12a."."""
    return re.sub(r"[a-z]+", "a", re.sub(r"\d+[a-z]?", "1", number))


class ListReader:
    def __init__(self, cues: Cues) -> None:
        article = cues.regex("a", "the", "any")
        verb = cues.regex("means", "is", "we_mean", "named")
        # As in "'consent' of the data subject means" and "'control', in relation to a firm, means".
        scope = rf"(?:,? [^\n.;:]{{1,80}}?,?(?= {cues.regex('means')}\b))"
        owner = rf"(?: {cues.regex('of')} ?[^\n,.;:]{{1,40}}(?=[,:] {article}))"
        self._quoted = re.compile(
            rf"(?:(?P<number>{_NUMBER})\s+)?"
            rf"(?:(?i:{cues.regex('a', 'the')} ?(?:\w+ )?|\w{{2,5}} ))?{_QUOTED.format('term')}"
            rf"(?:(?:,| {cues.regex('or')}| \w{{1,3}}) {_QUOTED.format('alias')}| \([^()\n]*\))?"
            rf"(?:,? (?P<verb>{verb})\b|{scope} (?P<later>{cues.regex('means')})\b|{owner})?"
            r" ?[,:–—-]?\s*"
        )
        self._plain = re.compile(
            rf"(?:(?P<number>{_NUMBER})\s+)?{_PLAIN}"
            rf"(?P<gap> ?:\s+| [–—=-] |—|\n\n|\. |,? (?P<verb>{cues.regex('means')})\b[,:]?\s*"
            # German laws put nothing between the two: "1. Anbieter jede Person, die …".
            rf"|(?(number)(?P<bare>,? )(?={cues.regex('a', 'any')} )|(?!)))"
        )
        self.announcement = re.compile(cues.announcement, re.IGNORECASE)
        self._labels = frozenset(cues.labels.split())
        self._sentence = re.compile(rf"\b{cues.regex('is', 'was', 'this', 'not')}\b")

    def read(self, layout: Layout) -> Iterator[Listed]:
        items = {item.start: item for item in self._plain_items(layout)}
        quoted = list(self._quoted_items(layout.text))
        items |= {item.start: item for item in quoted}
        run: list[tuple[Item, int]] = []
        for item, end in self._with_ends(layout, sorted(items.values())):
            if run and not self._continues(layout, *run[-1], item):
                yield from self._of_run(layout, run)
                run = []
            run.append((item, end))
        yield from self._of_run(layout, run)

    def _quoted_items(self, text: str) -> Iterator[Item]:
        reached = 0
        for start in _starts(_BEFORE_QUOTED, text):
            if start < reached or not (found := self._quoted.match(text, start)):
                continue
            reached = found.end()
            opens = not found.start() or text[found.start() - 1] == "\n"
            verb = found["verb"] or found["later"]
            if verb or opens or found["number"]:
                form = "stated" if verb and not self._sentence.match(verb) else "quoted"
                yield Item(found.start(), found["number"] or "", _terms(found), found.end(), form)

    def _plain_items(self, layout: Layout) -> Iterator[Item]:
        starts = _starts(_PARAGRAPH_END, layout.text)
        for found in filter(None, (self._plain.match(layout.text, start) for start in starts)):
            term, span, gap = found["term"], found.span("term"), found["gap"]
            if term.count(" ") >= _TERM_WORDS or term.lower() in self._labels:
                continue
            # "Chapter 3: Pumps" is one heading.
            in_heading = layout.marked((found.start(), found.end("gap")), Markup.HEADING)
            if in_heading or layout.marked(span, Markup.CODE):
                continue
            if found["verb"] or found["bare"]:
                form = "verb" if found["verb"] else "bare"
            elif layout.marked(span, Markup.DEFINED_TERM):
                form = "marked"
            elif self._sentence.search(term) or (
                gap == ". " and not layout.marked(span, Markup.EMPHASIS)
            ):
                continue
            else:
                form = "cell" if gap == "\n\n" else "colon"
            yield Item(found.start(), found["number"] or "", _terms(found), found.end("gap"), form)

    def _with_ends(self, layout: Layout, items: list[Item]) -> Iterator[tuple[Item, int]]:
        """An item runs up to the next of its own kind at most, and hides those inside it."""
        limits, following = [], dict[tuple[bool, str], int]()
        for item in reversed(items):
            kind = (
                item.form in ("stated", "quoted"),
                "" if item.form == "stated" else _style(item.number),
            )
            stop = following.get((True, ""), len(layout.text))
            limits.append(min(following.get(kind, stop), stop))
            if item.form != "cell":  # a short definition looks like a term in its cell
                following[kind] = item.start
        covered = last_cell = 0
        for item, limit in zip(items, reversed(limits), strict=True):
            if item.start >= covered and item.body < limit:
                end = layout.item_end(item.body, limit, item.number)
                if item.form in ("stated", "quoted"):
                    covered = end
                elif item.form == "cell":
                    # Cells alternate between term and definition, so a cell that was just taken as
                    # a definition is no term. A definition also has more words than its term.
                    spaces = layout.text.count(" ", item.start, item.body)
                    if item.start < last_cell or layout.text.count(" ", item.body, end) <= max(
                        spaces, 1
                    ):
                        continue
                    last_cell = end
                yield item, end

    def _continues(self, layout: Layout, last: Item, end: int, item: Item) -> bool:
        """Whether two items are neighbours in one list. A remark may stand between them."""
        alike = last.form == item.form or {last.form, item.form} == {"stated", "quoted"}
        return alike and layout.text.count("\n\n", end, item.start) <= 2

    def _of_run(self, layout: Layout, run: list[tuple[Item, int]]) -> Iterator[Listed]:
        if not run:
            return
        text, first = layout.text, run[0][0].start
        # The heading or lead-in before the list, or a table's header.
        before = text[max(0, first - 300) : first].split("\n\n")[-4:]
        announced = any(
            self.announcement.search(part) and not _CLOSED.search(part) for part in before
        )
        alphabetical, several = _is_alphabetical(layout, run), len(run) > 1
        for item, end in run:
            strength, openings = LISTED, ""
            if item.form in ("stated", "verb"):
                # A lone one in running text ends with its sentence, and is left to `patterns`.
                if not (announced or item.number or several):
                    continue
                strength = STATED if item.form == "stated" else LISTED
            elif item.form == "quoted" and (announced or (several and item.number)):
                pass
            elif announced and (several or item.form == "marked"):
                openings = "adyNA" if item.form == "cell" and not alphabetical else ""
            elif item.form == "marked" or (len(run) >= FEWEST_ITEMS and item.form != "bare"):
                strength, openings = LIKELY, "adyNA" if alphabetical else "ady"
            else:
                continue
            for term in item.terms:
                finding = Finding([term], (item.body, end), (item.start, end), strength)
                yield Listed(finding, openings)


def _is_alphabetical(layout: Layout, run: list[tuple[Item, int]]) -> bool:
    """A glossary is in alphabetical order, which the sections of a chapter are not."""
    terms = [layout.text[slice(*item.terms[0])].casefold() for item, _ in run]
    return len(terms) > FEWEST_ITEMS and terms == sorted(terms)


def _terms(found: re.Match[str]) -> list[Span]:
    return [found.span(name) for name in ("term", "alias") if found[name]]
