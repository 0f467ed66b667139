"""reStructuredText, with Sphinx's directives and roles, as it reads when rendered.

Docutils is not used: it takes several times as long as all the rest of a run, and drops the text
of every directive that it does not know.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from termloom.sources.decoding import decode
from termloom.sources.markup import Markup, at_line, marked
from termloom.sources.own_results import is_result_text
from termloom.sources.placeholders import GAP, formula_text, without_template_tags
from termloom.sources.records import OWN_OUTPUT, Content, Record, UnreadableError

# Directives whose body is no prose. Any other's body is read, so that an unknown one loses nothing.
NO_PROSE = re.compile(
    r".*(?:code|literal|include|toctree|math|uml|diag|graphviz|mermaid|jupyter|ipython).*"
    r"|raw|image|index|meta|contents|highlight|doctest|test(?:setup|cleanup|output)|autosummary"
    r"|productionlist|(?:di)?graph|plot|role|prompt|console|todo|bibliography|eval-rst"
)
# Directives whose first line is prose. That of the others is a path, a signature or a condition.
_OPENS_WITH_PROSE = re.compile(
    r"note|warning|tip|hint|important|caution|danger|attention|error|seealso|epigraph|centered"
)
_OPENS_WITH_TITLE = re.compile(r"admonition|rubric|topic|sidebar|dropdown|.*(?:table|tab|card).*")
_OPENS_WITH_VERSION = re.compile(r"version\w+|deprecated")
_DIRECTIVE = re.compile(r"\.\. +(?:[\w-]+:)*([\w-]+) ?::(?: +|$)(.*)")
_FOOTNOTE = re.compile(r"\.\. +\[[^\]\s]+\] *")
_SUBSTITUTION = re.compile(r"(?m)^ *\.\. +\|([^|\n]+)\| +replace:: +(.{1,200})$")
_FIELD = re.compile(r":([^:`\s][^:`]*):(?: +|$)")
_BULLETS = re.compile(r"(?:(?:[-*+•|]|\(?(?:\d{1,3}|#|[a-z])[.)])(?: +|$))+")
_RULE = re.compile(r"([^\w\s]|_)\1{2,}|==|--")
_GRID_RULE = re.compile(r"\+[-=+]{3,}\+")
_COLUMN_RULE = re.compile(r"=+(?: +=+)+")
_INLINE = re.compile(
    r"(?=[\\`*:|\[_])(?:\\(?P<escaped>.)|(?<![^\W_])(?:"
    r"``(?P<literal>.{1,500}?)``(?!`)"
    r"|(?::(?P<role>[\w:+.-]{1,40}):)?_?`(?P<text>[^`]+)`(?:(?P<link>__?)|:(?P<late>[\w-]+):)?"
    r"|(?P<stars>\*\*?)(?P<stressed>[^\s*][^*]*)(?<!\s)(?P=stars)"
    r"|\|(?P<name>[^\s|][^|]*)(?<!\s)\|_{0,2}|\[[\w#*.-]+\]_)"
    r"|(?<=[^\W_])__?(?![\w`]))",
    re.DOTALL,
)
_TARGET = re.compile(r"\s<[^<>]+>$")
_ROLES = {
    **dict.fromkeys(["emphasis", "strong", "guilabel", "menuselection"], Markup.EMPHASIS),
    **dict.fromkeys(["dfn", "term"], Markup.DEFINED_TERM),
}
_PLAIN_ROLES = {"", "abbr", "sub", "sup", "subscript", "superscript", "title-reference", "t"}
# Without a text of their own, these show a title or a number from elsewhere.
_REFERENCES = {"ref", "doc", "numref", "eq", "cite", "download", "pep", "rfc", "issue", "any", "p"}


def read(content: Content) -> Iterator[Record]:
    source = decode(content).replace("\r\r\n", "\n")
    if is_result_text(source):
        raise UnreadableError(OWN_OUTPUT)
    yield Record("\n\n".join(_Document(source).paragraphs()))


class _Document:
    def __init__(self, source: str) -> None:
        lines = without_template_tags(source).expandtabs().splitlines()
        self.texts = [*(line.strip() for line in lines), ""]
        self.indents = [*(len(line) - len(line.lstrip()) for line in lines), 0]
        self.substitutions = dict(_SUBSTITUTION.findall(source))
        self.at = 0

    def paragraphs(self) -> Iterator[str]:
        while self.at < len(self.texts) - 1:
            text = self.texts[self.at]
            if not text or _RULE.fullmatch(text):
                self.at += 1
            elif text.startswith(">>>"):
                self.at = self.texts.index("", self.at)
            elif text == ".." or text.startswith((".. ", "__ ")):
                yield from self._explicit_markup(text)
            elif _GRID_RULE.fullmatch(text):
                yield from self._grid_table()
            elif _COLUMN_RULE.fullmatch(text):
                yield from self._simple_table(text)
            elif (bullets := _BULLETS.match(text)) and not self._is_underlined():
                self._drop_start(bullets.end())
            elif field := _FIELD.match(text):
                self._field(field)
            else:
                yield self._paragraph()

    def _is_underlined(self) -> bool:
        return bool(_RULE.fullmatch(self.texts[self.at + 1]))

    def _drop_start(self, length: int) -> None:
        self.texts[self.at] = self.texts[self.at][length:]
        self.indents[self.at] += length

    def _hang(self, length: int) -> None:
        """Drop a label, after which the text goes on at the indent of the next line."""
        at = self.at
        self.texts[at] = self.texts[at][length:]
        self.indents[at] = max(self.indents[at] + 1, self.indents[at + 1])

    def _skip_indented(self, indent: int, *, past_blanks: bool = True) -> None:
        while self.at < len(self.texts) and (
            self.indents[self.at] > indent if self.texts[self.at] else past_blanks
        ):
            self.at += 1

    def _field(self, field: re.Match[str]) -> None:
        if field[1].partition(" ")[0] in ("type", "rtype", "vartype", "tocdepth"):
            self.at += 1
        else:
            self._hang(field.end())

    def _explicit_markup(self, text: str) -> Iterator[str]:
        indent, directive = self.indents[self.at], _DIRECTIVE.match(text)
        name = directive[1].lower() if directive else ""
        if footnote := _FOOTNOTE.match(text):
            self._hang(footnote.end())
        elif not directive or NO_PROSE.fullmatch(name):
            self.at += 1
            self._skip_indented(indent, past_blanks=text != ".." or bool(self.texts[self.at]))
        elif _OPENS_WITH_PROSE.fullmatch(name) and directive[2]:
            self._hang(directive.start(2))
        elif _OPENS_WITH_VERSION.fullmatch(name):
            self._hang(len(text) - len(directive[2].partition(" ")[2]))
        else:
            if _OPENS_WITH_TITLE.fullmatch(name) and directive[2]:
                yield at_line(self.at + 1) + marked(self._inline(directive[2]), Markup.HEADING)
            self.at += 1
            if directive[2] and not _OPENS_WITH_TITLE.fullmatch(name):
                self._skip_indented(indent, past_blanks=False)
            while self.indents[self.at] > indent and _FIELD.match(self.texts[self.at]):
                self.at += 1
                self._skip_indented(self.indents[self.at - 1], past_blanks=False)

    def _paragraph(self) -> str:
        first, indent = self.at, self.indents[self.at]
        if self._is_underlined():
            self.at += 2
            return at_line(first + 1) + marked(self._inline(self.texts[first]), Markup.HEADING)
        self.at += 1
        while (line := self.texts[self.at]) and self.indents[self.at] == indent:
            if line.startswith(".. ") or _FIELD.match(line):
                break
            self.at += 1
        lines = self.texts[first : self.at]
        if lines[-1].endswith("::"):
            self._skip_indented(indent)
            lines[-1] = lines[-1][:-2].rstrip() + ":" * (lines[-1][-3:-2].strip() != "")
        elif line and self.indents[self.at] > indent and not _BULLETS.match(line):
            # The terms of a definition list or a glossary. A classifier may follow " : ".
            terms = (self._inline(term.partition(" : ")[0]) for term in lines)
            return at_line(first + 1) + "\n\n".join(marked(t, Markup.DEFINED_TERM) for t in terms)
        shown = self._inline("\n".join(lines)).split("\n")
        return " ".join(at_line(number) + text for number, text in enumerate(shown, first + 1))

    def _grid_table(self) -> Iterator[str]:
        rows: list[list[str]] = []
        while (line := self.texts[self.at]).startswith(("+", "|")):
            if line.startswith("|"):
                rows.append(re.split(r"(?<!\w)\||\|(?!\w)|\+[-=+]{3,}", line))
            else:
                yield from self._cells(rows)
                rows = []
            self.at += 1
        yield from self._cells(rows)

    def _simple_table(self, rule: str) -> Iterator[str]:
        starts = [column.start() for column in re.finditer("=+", rule)]
        indent, rows = self.indents[self.at], list[list[str]]()
        self.at += 1
        while line := self.texts[self.at]:
            is_rule = not line.strip("=- ")
            if is_rule or self.indents[self.at] == indent:
                yield from self._cells(rows)
                rows = []
            if not is_rule:
                line = " " * (self.indents[self.at] - indent) + line
                # A cell that spans columns has no space where the next would start.
                cuts = [0, *(at for at in starts[1:] if line[at - 1 : at] in " "), len(line)]
                rows.append([line[start:end] for start, end in pairwise(cuts)])
            self.at += 1
        yield from self._cells(rows)

    def _cells(self, lines: list[list[str]]) -> Iterator[str]:
        """The cells of a row whose lines end before the present one."""
        for column in zip_longest(*lines, fillvalue=""):
            if text := " ".join(" ".join(column).split()):
                yield at_line(self.at - len(lines) + 1) + self._inline(text)

    def _inline(self, text: str) -> str:
        return _INLINE.sub(self._rendered, text)

    def _rendered(self, found: re.Match[str]) -> str:
        if escaped := found["escaped"]:
            return escaped.strip(" ")
        if found["literal"]:
            return marked(found["literal"], Markup.CODE)
        if found["stressed"]:
            return marked(found["stressed"], Markup.EMPHASIS)
        if found["name"]:
            # One substitution inside another is not expanded, so the text cannot multiply.
            return self._inline(self.substitutions.get(found["name"], GAP).replace("|", " "))
        if not found["text"]:
            return ""
        shown = _interpreted(found["text"], found["role"] or found["late"] or "")
        return shown + "\n" * (found[0].count("\n") - shown.count("\n"))


def _interpreted(text: str, role: str) -> str:
    role, label = role.rpartition(":")[2], _TARGET.sub("", text)
    if role == "math":
        return formula_text(text)
    if role in _ROLES:
        return marked(label.replace("&", ""), _ROLES[role])
    if label != text or role in _PLAIN_ROLES:
        return GAP if label.startswith("<") else label
    return GAP if role in _REFERENCES else marked(text.lstrip("~!."), Markup.CODE)
