"""The paragraphs that a reader sees in a page, without code blocks and formulas."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from termloom.sources.markup import Markup, at_line, marked, without_markers
from termloom.sources.notes import is_note_mark
from termloom.sources.placeholders import GAP, without_template_tags, without_tex
from termloom.sources.web_pages.parser import INLINE, LINE_ATTRIBUTE
from termloom.sources.web_pages.roles import (
    Attributes,
    Role,
    holds_the_page,
    markup_of,
    role_of,
    roles_from_style_rules,
)
from termloom.text.markers import LEAD as SOURCE_LINE_BREAK

_BREAK = "\0"  # stands for <br> while white space is collapsed
_WIDE = "[、-ヿ一-鿿！-ﾟ]"
# Chinese and Japanese are wrapped in mid-word.
_WRAP_IN_WORD = re.compile(rf"(?<={_WIDE})[\t ]*\n[\t\n ]*(?={_WIDE})")
_SENTENCE = re.compile(r"[^\W\d_A-Z]{2}\s+[^\W\d_]+[.!?](?:\s|$)|。")
_CODE_SIGN = re.compile(r"[{}=*_<>$#\\|\[\]]|\w\(|;$|\s--?[a-z]", re.MULTILINE)
_MOST_CODE_SIGNS = 0.01  # for each character of preformatted prose
_PREFORMATTED_PROSE = re.compile("literallayout|verse|poem|plain|text|quote")
_NOTE_LINK = re.compile(r"\s*(?:\[[^\]]{1,30}\]|[¶#§↩↑^*†]\W*)\s*")
_WORD = re.compile(r"\w")


@dataclass(slots=True)
class Block:
    """An element that is not inline. It holds the paragraphs and the links in its two ranges."""

    tag: str
    parent: "Block | None"
    name: str  # its tag and its first class
    start: int
    first_link: int
    end: int = 0
    last_link: int = 0


@dataclass(slots=True)
class Link:
    target: str
    label: str = ""


@dataclass(slots=True)
class Paragraph:
    text: str  # with markers
    bare: str
    block: Block
    is_heading: bool
    linked: int  # how many of its characters are in links
    links: list[Link]


@dataclass
class Page:
    paragraphs: list[Paragraph] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)  # each before those inside it
    links: list[Link] = field(default_factory=list)


def visible_page(tree: LexborHTMLParser, skipped: Collection[int] = ()) -> Page:
    """`skipped` has the `mem_id` of further elements to leave out."""
    if not tree.body:
        return Page()
    styled = roles_from_style_rules(tree)
    walk = _Walk(styled, skipped, font_marks_code=True)
    walk.through(tree.body)
    # Where most of the prose is in a typewriter's font, that font is no sign of code.
    if 2 * walk.typed_prose > sum(len(paragraph.bare) for paragraph in walk.page.paragraphs):
        walk = _Walk(styled, skipped, font_marks_code=False)
        walk.through(tree.body)
    return walk.page


def _is_prose(text: str) -> bool:
    few_signs = len(_CODE_SIGN.findall(text)) <= _MOST_CODE_SIGNS * len(text)
    return few_signs and bool(_SENTENCE.search(text))


def _is_preformatted_prose(node: LexborNode, classes: str | None) -> bool:
    """Mail archives, laws and poems are often set in <pre> too."""
    if node.css_first("code, span:empty, span[class]") or (
        classes and not _PREFORMATTED_PROSE.search(classes)
    ):
        return False
    return _is_prose(node.text())


# What the end of an element undoes: its block, its markup, its link, and a font for code.
_Ending = tuple[Block | None, Markup | None, Link | None, bool]


class _Walk:
    def __init__(
        self, styled: dict[int, Role], skipped: Collection[int], *, font_marks_code: bool
    ) -> None:
        self.font_marks_code = font_marks_code
        self.typed_prose = 0  # the characters of sentences that are wholly set as code
        self.styled, self.skipped, self.page = styled, skipped, Page()
        self.block = Block("html", None, "", 0, 0)
        self.pieces: list[str] = []
        self.open: dict[Markup, int] = {}  # the piece at which each began, outermost first
        self.link: Link | None = None
        self.links: list[Link] = []
        self.last_target: str | None = None  # of a link that no text has followed yet
        self.line = ""
        self.in_pre = self.in_code = self.linked = 0
        self.has_code = self.has_prose = False

    def through(self, body: LexborNode) -> None:
        stack: list[LexborNode | _Ending] = [body]
        while stack:
            node = stack.pop()
            if isinstance(node, tuple):
                self._leave(*node)
                continue
            if (following := node.next) is not None:
                stack.append(following)
            tag = node.tag or ""
            if tag == "-text":
                self._add(node.text_content or "")
            elif tag == "br":
                self.pieces.append(_BREAK)
                self.last_target = None
            elif node.is_element_node and (ending := self._enter(node, tag)):
                stack.append(ending)
                if (child := node.first_child) is not None:
                    stack.append(child)

    def _add(self, text: str) -> None:
        self.last_target = None
        if words := text.strip():
            if self.in_code:
                self.has_code = True
            else:
                self.has_prose = True
            if self.link:
                self.linked += len(" ".join(words.split()))
                self.link.label = self.link.label or words
        self.pieces.append(text.replace("\n", _BREAK + "\n") if self.in_pre else text)

    def _enter(self, node: LexborNode, tag: str) -> _Ending | None:
        """None if the element is left out."""
        attributes = node.attributes
        is_block = tag not in INLINE and ":" not in tag
        if is_block:
            self._end_paragraph()
            if (line := attributes.get(LINE_ATTRIBUTE) or "").isdecimal():
                self.line = at_line(int(line))
        role = role_of(tag, attributes) or (self.styled.get(node.mem_id) if self.styled else None)
        if role is Role.FORMULA and not node.css_first("p"):
            self.pieces.append(GAP)
            return None
        if self._is_left_out(node, tag, attributes, role):
            return None
        if role is Role.OWN_BOX:
            self.pieces.append(_BREAK * 2)
        classes, block = attributes.get("class"), None
        if is_block:
            name = f"{tag}.{(classes or '').strip().partition(' ')[0]}"
            block = Block(tag, self.block, name, len(self.page.paragraphs), len(self.page.links))
            self.block = block
            self.page.blocks.append(block)
            self.in_pre += tag == "pre"
        elif tag == "img" and self.link:
            self.link.label = self.link.label or attributes.get("alt") or ""
        markup = markup_of(tag, classes)
        is_code = markup is Markup.CODE or (role is Role.TYPEWRITER and self.font_marks_code)
        self.in_code += is_code
        link = self._enter_link(node, attributes) if tag in ("a", "label") else None
        if markup in self.open:
            markup = None
        elif markup is not None:
            self.open[markup] = len(self.pieces)
        return block, markup, link, is_code

    def _is_left_out(
        self, node: LexborNode, tag: str, attributes: Attributes, role: Role | None
    ) -> bool:
        if self.skipped and node.mem_id in self.skipped:
            return True
        if role is Role.UNSEEN:
            return "epub:type" in attributes or not holds_the_page(node)
        if role is Role.CODE_BLOCK:
            return not node.css_first("h1, h2, h3, h4")
        if tag in ("pre", "xmp", "listing"):
            return not _is_preformatted_prose(node, attributes.get("class"))
        if tag == "sup":
            before = without_markers("".join(self.pieces[-3:]))
            return bool(_NOTE_LINK.fullmatch(node.text())) or is_note_mark(before, node.text())
        if tag == "a" and "#" in (attributes.get("href") or ""):
            return bool(_NOTE_LINK.fullmatch(node.text()))
        return False

    def _enter_link(self, node: LexborNode, attributes: Attributes) -> Link | None:
        target = attributes.get("href") or attributes.get("for")
        if target is None:
            return None
        # A style sheet sets such links apart. Word, however, cuts one link into several.
        if self.last_target not in (None, target) and not re.match(_WIDE, node.text()):
            self.pieces.append(_BREAK * 2)
        self.link = Link(target)
        if node.tag == "a":
            self.links.append(self.link)
            self.page.links.append(self.link)
        return self.link

    def _leave(
        self, block: Block | None, markup: Markup | None, link: Link | None, is_code: bool
    ) -> None:
        self.in_code -= is_code
        if link:
            self.link, self.last_target = None, link.target
        if block:
            self._end_paragraph()
            block.end, block.last_link = len(self.page.paragraphs), len(self.page.links)
            self.block = block.parent or block
            self.in_pre -= block.tag == "pre"
        if markup is not None:
            self._mark(self.open.pop(markup), markup)

    def _mark(self, start: int, markup: Markup) -> None:
        if start < len(self.pieces):
            self.pieces[start:] = [marked("".join(self.pieces[start:]), markup)]

    def _end_paragraph(self) -> None:
        if self.has_prose or self.has_code:
            for markup, start in reversed(self.open.items()):
                self._mark(start, markup)
            text = _collapsed(without_tex(without_template_tags("".join(self.pieces))))
            bare = without_markers(text).strip()
            if _WORD.search(bare) and (self.has_prose or not self._is_code_block(bare)):
                is_heading = Markup.HEADING in self.open
                self.page.paragraphs.append(
                    Paragraph(
                        self.line + text, bare, self.block, is_heading, self.linked, self.links
                    )
                )
                self.typed_prose += len(bare) * (not self.has_prose and _is_prose(bare))
            self.line = ""
        if self.pieces or self.links:
            self.pieces, self.links, self.last_target = [], [], None
            self.open = dict.fromkeys(self.open, 0)
            self.has_code = self.has_prose = False
            self.linked = 0

    def _is_code_block(self, text: str) -> bool:
        """For a paragraph that is wholly code. A name on its own, as in a table, is not a block."""
        if Markup.HEADING in self.open or _is_prose(text) or len(text.split()) < 2:
            return False
        is_label = self.block.tag in ("dt", "td", "th", "li")
        return bool(_CODE_SIGN.search(text)) or not (is_label or _SENTENCE.search(text))


def _collapsed(text: str) -> str:
    """The file's line breaks become spaces, but for those that may follow a word's hyphen."""
    if "\n" in text:
        text = _WRAP_IN_WORD.sub(SOURCE_LINE_BREAK, text).replace("\n", SOURCE_LINE_BREAK + " ")
    text = " ".join(text.split()).replace(f"-{SOURCE_LINE_BREAK} ", f"-\n{SOURCE_LINE_BREAK}")
    return text.replace(_BREAK, "\n")
