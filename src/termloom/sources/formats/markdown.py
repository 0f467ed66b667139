"""Markdown and MDX, as they read when rendered: no syntax, front matter, code or formulas."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

import pyromark
from pyromark import Options

from termloom.sources.decoding import decode
from termloom.sources.formats.html import fragment_text
from termloom.sources.formats.markdown_dialects import plain_markdown
from termloom.sources.placeholders import GAP, formula_text
from termloom.sources.records import Content, Record
from termloom.sources.web_pages.parser import LINE_ATTRIBUTE, with_line_numbers

_SYNTAX = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
_TAGS = {
    **{"Paragraph": "p", "Heading": "h2", "BlockQuote": "blockquote", "List": "ul", "Item": "li"},
    **{"DefinitionListTitle": "dt", "DefinitionListDefinition": "dd", "DefinitionList": "dl"},
    **{"Table": "table", "TableHead": "tr", "TableRow": "tr", "TableCell": "td", "Link": "a"},
    **{"Emphasis": "em", "Strong": "strong", "CodeBlock": "template", "Image": "del"},
}
_LINE_BREAKS = ("SoftBreak", "HardBreak")


def read(content: Content) -> Iterator[Record]:
    source = "\n".join(decode(content).replace("\r\r\n", "\n").splitlines())
    source = plain_markdown(source, is_mdx=content.name.lower().endswith(".mdx"))
    yield Record(fragment_text("".join(_html(source))))


def _html(source: str) -> Iterator[str]:
    """Unlike the parser's own HTML, this says which line each block came from."""
    data, line, counted = source.encode(), 1, 0
    events: Any = pyromark.events_with_range(source, options=_SYNTAX)
    for event, span in events:
        if isinstance(event, str):
            yield "<br>\n" if event in _LINE_BREAKS else "<hr>"
            continue
        ((kind, value),) = event.items()
        start, end = span["start"], span["end"]
        if start > counted:
            line, counted = line + data.count(b"\n", counted, start), start
        if kind == "Text":
            yield GAP if re.fullmatch(r"https?://\S+", value) else escape(value)
        elif kind in ("Start", "End"):
            name = value if isinstance(value, str) else next(iter(value))
            if (tag := _TAGS.get(name)) and kind == "End":
                yield f"</{tag}>"
            elif tag == "a":
                yield f'<a href="{escape(value[name]["dest_url"])}">'
            elif tag:
                yield f'<{tag} {LINE_ATTRIBUTE}="{line}">'
        elif kind == "Code":
            yield f"<code>{escape(value)}</code>"
        elif kind in ("Html", "InlineHtml"):
            yield with_line_numbers(value, line)
        elif kind in ("InlineMath", "DisplayMath"):
            before, after = data[max(0, start - 1) : start], data[end : end + 1]
            # In "US$5 or US$10", the signs do not enclose a formula.
            if after.isdigit():
                yield escape(f"${value}$")
            else:
                yield formula_text(value, before.decode("latin-1"), after.decode("latin-1"))
