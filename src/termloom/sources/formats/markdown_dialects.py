"""Rewriting what MkDocs, Docusaurus, MyST, Hugo and Jekyll add to Markdown as plain Markdown.

Every line keeps its number.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from termloom.sources.formats.rst import NO_PROSE
from termloom.sources.placeholders import (
    GAP,
    gap_for,
    without_front_matter,
    without_template_tags,
    without_tex,
)

_FENCE = re.compile(
    r"(?P<before>[ >]*(?:(?:[-*+]|\d+[.)]) +)?)(?P<fence>`{3,}(?!.*`)|~{3,}|\$\$ *$|:{3,}(?= *\{))"
    r" *(?:\{(?P<directive>[\w:-]+)\}(?P<argument>.*))?"
)
# Code cells of R Markdown and Quarto are written as MyST's directives are.
_CODE_CELL = re.compile(r"r|python|julia|bash|sh|sql|js|ojs|dot")
# MkDocs' admonitions and tabs, whose body is indented.
_INDENTED_BOX = re.compile(
    r'( *)(?:(?:!!!|\?\?\?\+?) *[\w-]+[\w -]*|===[+!]* +(?="))(?:"(.*)")?(.*)'
)
_FENCED_BOX = re.compile(
    r"( *)(?::{3,}|/{3,})(?: *[\w.-]+(?: *\[(.*)\]| +\|? *([^{]*))?| *\{.*\})?"
)
_OPTION = re.compile(r" *:[\w-]+:(?: .*)?")
_CODE_SPAN = r"(?P<code>(?<!`)(?P<ticks>`{1,3})[^`\n]+(?P=ticks))"
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\}"
_SCRIPT = re.compile(
    r"""(?m)^(?:import (?:[\w*, ]|\{[^{}]*\})+ from ['"].*|import ['"].*"""
    r"|export (?:const \w+ *=|function \w+ *\(|default \w+[(;]).*(?:\n+[ \t})\]].*)*)"
)
_COMPONENT = re.compile(
    rf"""{_CODE_SPAN}|</?[A-Z][a-z][\w.]*(?:\s(?:[^<>{{}}"]|"[^"]*"|{_BRACES})*+)?/?>"""
)
_USES_COMPONENTS = re.compile(r"(?m)^ *</[A-Z][a-z][\w.]*> *$")
_EXPRESSION = re.compile(rf"{_CODE_SPAN}|\$[^$\n]+\$|(?P<expression>(?<!\\){_BRACES})")
_SMALL_SYNTAX = re.compile(
    r"(?=[`{:\[(-])(?:"
    rf"{_CODE_SPAN}|\{{(?P<role>[\w:-]+)\}}`(?P<text>[^`\n]+)`"
    r"|\{:? *(?:[.#][\w-]|[\w-]+=)[^{}\n]*\}|\{:[^{}\n]*\}|\{/\*.*?\*/\}"  # attributes, comments
    r"|(?<!\S):[a-z][a-z\d]*(?:[_-][a-z\d]+)*:(?![\w`])"  # icons
    r"|^\[\[?_?TOC_?\]\]?$|^-+8<-+.*|^\([\w:.-]+\)=$)",
    re.MULTILINE,
)


def plain_markdown(source: str, *, is_mdx: bool) -> str:
    source = without_template_tags(without_front_matter(source))
    # MDX has no indented code, and indents what is inside a component.
    has_components = is_mdx or bool(_USES_COMPONENTS.search(source))
    parts = []
    for is_code, group in groupby(_lines(source), key=lambda line: line[0]):
        text = "\n".join(line for _, line in group)
        if is_code:
            parts.append("\n" * text.count("\n"))
            continue
        text = _SMALL_SYNTAX.sub(_small_syntax, without_tex(_SCRIPT.sub(_line_breaks, text)))
        text = _COMPONENT.sub(lambda found: found["code"] or _component(found), text)
        if is_mdx:
            text = _EXPRESSION.sub(lambda e: gap_for(e) if e["expression"] else e[0], text)
        parts.append(re.sub(r"(?m)^ +", "", text) if has_components else text)
    return "\n".join(parts)


def _lines(source: str) -> Iterator[tuple[bool, str]]:
    """Each line with whether it is fenced code. Boxes are opened, and their titles are headings."""
    boxes: list[int] = []  # the indents of the indented boxes around this line
    directives: list[str] = []  # the fences of the directives around it
    code, quoted, in_options = "", False, False
    for line in source.expandtabs(4).split("\n"):
        text = line.lstrip(" ")
        if code and not (quoted and not text.startswith(">")):
            closing = text.lstrip("> ").rstrip()
            if closing.endswith(code) and (code == "$$" or not closing.strip(code[0])):
                code = ""
            yield True, line
            continue
        code = ""
        while text and boxes and len(line) - len(text) < boxes[-1] + 4:
            boxes.pop()
        indent, line = len(line) - len(text), line[4 * len(boxes) :]
        if in_options and _OPTION.fullmatch(line):
            yield False, ""
            continue
        in_options = False
        if directives and text.rstrip() == directives[-1]:
            directives.pop()
            yield False, ""
        elif fence := _FENCE.match(line):
            name = fence["directive"] or ""
            if name and not (NO_PROSE.fullmatch(name) or _CODE_CELL.fullmatch(name)):
                directives.append(fence["fence"])
                in_options = True
                is_path = name == "figure"
                yield False, fence["before"] + ("" if is_path else fence["argument"].strip())
            elif fence["fence"][0] == ":" and not name:
                yield False, ""
            else:
                code, quoted = fence["fence"].strip(), ">" in fence["before"]
                yield True, line
        elif box := _INDENTED_BOX.fullmatch(line.rstrip()):
            boxes.append(indent)
            yield False, f"{box[1]}###### {box[2] or ''}{box[3]}"
        elif box := _FENCED_BOX.fullmatch(line.rstrip()):
            yield False, f"{box[1]}###### {box[2] or box[3] or ''}"
        else:
            yield False, line


def _line_breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _component(tag: re.Match[str]) -> str:
    """A component's title or label is shown. One that stands alone in a sentence is a gap."""
    if title := re.search(r'\s(?:title|label)="([^"\n]+)"', tag[0]):
        return (
            f"<h6>{title[1]}</h6>"
            if "\n" not in tag[0] and gap_for(tag)
            else (f"###### {title[1]}{_line_breaks(tag)}")
        )
    return gap_for(tag) if tag[0].endswith("/>") else _line_breaks(tag)


def _small_syntax(found: re.Match[str]) -> str:
    if not (role := found["role"]):
        return found["code"] or ""
    label = re.sub(r"\s<[^<>]+>$", "", found["text"])
    if role in ("term", "dfn"):
        return f"<dfn>{label}</dfn>"
    if label != found["text"] or role in ("abbr", "guilabel", "sub", "sup"):
        return label
    return GAP if re.search("ref|doc|cite|eq|math", role) else f"`{label}`"
