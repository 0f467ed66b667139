"""Text with its formatting, as word processors, slides and PDFs hold it.

A reader adds runs of text with their styles. What the styles mean is decided here, once for all
these formats: which paragraphs are code blocks or headings, and which words are emphasised.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from termloom.sources.fonts import as_shown, is_monospaced
from termloom.sources.markup import Markup, at_page, marked
from termloom.sources.notes import is_note_mark
from termloom.sources.placeholders import GAP

# Stands where a formula or an empty form field was, so that the words around it stay apart.
SPACED_GAP = f" {GAP} "
# Shares of a document's characters that are monospaced. Above the first, that font is the
# document's typeface and marks no code. Above the second the same holds, unless the text has the
# signs of a program.
ALL_MONOSPACED, MOSTLY_MONOSPACED = 0.97, 0.5
CODE_SIGNS_SHARE = 0.01
# The share of a paragraph that must be code for it to be a code block.
CODE_BLOCK = 0.9
# In characters. A longer stretch of bold or italics sets off a passage, and not a term.
LONGEST_EMPHASIS = 100
# In characters. If a page holds more, the file does not record all its page breaks.
FULLEST_PAGE = 6_000
_CODE_SIGNS = re.compile(r"[{}=<>\[\]#\\|]|\w[_(]\w\w|\(\)|\s--?\w|\s/\w")
_WORD_CHARACTER = re.compile(r"\w")


class Style(NamedTuple):
    font: str = ""
    bold: bool = False
    italic: bool = False
    raised: bool = False
    hidden: bool = False
    heading: bool = False
    code: bool = False
    defined_term: bool = False


class Run(NamedTuple):
    text: str
    style: Style
    page: int


class StyledText:
    def __init__(self) -> None:
        self.page = 1
        # Whether the file records where each page ends, and not just the breaks that were typed.
        self.knows_pages = False
        self._paragraphs: list[list[Run] | str] = []
        self._open: list[Run] = []
        self._interrupted: list[list[Run]] = []

    def add(self, text: str, style: Style) -> None:
        if not text or style.hidden:
            return
        if style.raised and is_note_mark("".join(run.text for run in self._open[-3:]), text):
            return
        if is_monospaced(style.font):
            style = style._replace(code=True)
        if not self._open:
            self._paragraphs.append(self._open)
        self._open.append(Run(as_shown(text, style.font), style, self.page))

    def add_formula(self, text: str, style: Style) -> None:
        """A formula is left out. A lone Greek letter stays, as it may belong to "TNF-α"."""
        letter = re.fullmatch(r"\s*([Α-ω])\s*", text)
        self.add(letter[1] if letter else SPACED_GAP, style._replace(font=""))

    def add_document(self, text: str) -> None:
        """Add the text of an embedded file, as its own reader gave it."""
        self._paragraphs.append(text)

    def is_empty(self) -> bool:
        return not self._paragraphs

    def end_paragraph(self) -> None:
        self._open = []

    def start_aside(self) -> None:
        """A note or a text box begins in mid-paragraph. It is put after that paragraph."""
        self._interrupted.append(self._open)
        self._open = []

    def end_aside(self) -> None:
        self._open = self._interrupted.pop()

    @contextmanager
    def aside(self) -> Iterator[None]:
        self.start_aside()
        yield
        self.end_aside()

    def marked_text(self) -> str:
        """The text without its code blocks, with markers for markup and pages."""
        runs = [run for runs in self._paragraphs if not isinstance(runs, str) for run in runs]
        has_code = not _is_typewritten(runs)
        # The page of the last marker, or None if pages are not known.
        page = 0 if self.knows_pages or _has_all_page_breaks(runs) else None
        texts = []
        for paragraph in self._paragraphs:
            if isinstance(paragraph, str):
                texts.append(paragraph)
            elif _has_text(paragraph) and not (has_code and _is_code_block(paragraph)):
                pieces = []
                for text, markup, run_page in _marked_runs(paragraph, has_code):
                    if page is not None and run_page != page:
                        pieces.append(at_page(page := run_page))
                    pieces.append(marked(text, markup) if markup else text)
                texts.append("".join(pieces))
        return "\n\n".join(texts)


def _has_text(runs: list[Run]) -> bool:
    return any(run.text != SPACED_GAP and run.text.strip() for run in runs)


def _code_share(runs: list[Run]) -> float:
    code = sum(len(run.text.strip()) for run in runs if run.style.code)
    return code and code / sum(len(run.text.strip()) for run in runs)


def _is_typewritten(runs: list[Run]) -> bool:
    """Whether a monospaced font is the document's typeface, as in a screenplay or a court paper."""
    share = _code_share(runs)
    if not MOSTLY_MONOSPACED < share < ALL_MONOSPACED:
        return share >= ALL_MONOSPACED
    text = " ".join(run.text for run in runs if run.style.code)
    return len(_CODE_SIGNS.findall(text)) < CODE_SIGNS_SHARE * len(text)


def _is_code_block(runs: list[Run]) -> bool:
    return _code_share(runs) >= CODE_BLOCK and not runs[0].style.heading


def _has_all_page_breaks(runs: list[Run]) -> bool:
    pages = groupby(runs, lambda run: run.page)
    lengths = [sum(len(run.text) for run in on_page) for _, on_page in pages]
    return len(lengths) > 1 and max(lengths) <= FULLEST_PAGE


def _marked_runs(runs: list[Run], has_code: bool) -> Iterator[tuple[str, Markup | None, int]]:
    """A paragraph's stretches of one markup on one page."""
    worded = [run for run in runs if _WORD_CHARACTER.search(run.text)]
    is_heading = any(run.style.heading for run in worded) or (
        all(run.style.bold for run in worded)
        and sum(len(run.text) for run in runs) <= LONGEST_EMPHASIS
    )

    def markup_and_page(run: Run) -> tuple[Markup | None, int]:
        if run.style.code and has_code:
            return Markup.CODE, run.page
        if is_heading:
            return Markup.HEADING, run.page
        if run.style.defined_term:
            return Markup.DEFINED_TERM, run.page
        return Markup.EMPHASIS if run.style.bold or run.style.italic else None, run.page

    for (markup, page), alike in groupby(runs, markup_and_page):
        text = "".join(run.text for run in alike)
        is_passage = markup == Markup.EMPHASIS and len(text) > LONGEST_EMPHASIS
        yield text, None if is_passage else markup, page
