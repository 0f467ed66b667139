"""BibTeX and BibLaTeX: a title and an abstract for each entry."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from bibtexparser.model import Block, Entry, ParsingFailedBlock, String
from bibtexparser.splitter import Splitter

from termloom.sources.bibliographic.abstracts import abstract_record
from termloom.sources.bibliographic.tagged import with_plain_line_ends
from termloom.sources.decoding import decode
from termloom.sources.placeholders import GAP
from termloom.sources.records import Content, Record, UnreadableError

# A damaged entry is reported as a fault, so the parser need not print it as well.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

# Databases leave $ and % unescaped, so a value is not parsed as LaTeX: "$5 to $10" is no formula.
_FORMULA = re.compile(r"(?<!\\)\$(?=\S)((?:\\.|[^$\\]){1,200})(?<=\S)\$(?!\d)")
_REFERENCE = re.compile(r"~?\\(?:cite[a-z]*|ref|label|url|href)\*?(?:\[[^\]]*\])*\{[^{}]*\}")
_RAISED = re.compile(r"(?:\\textsuperscript|\^)\{([^{}]{1,20})\}")
_ACCENT = r"""\\(?:[`'^"~=.] ?|[bcdHkrtuv](?: +|(?=[{\\])))"""
_LETTER = r"(?:\\[ij]\b ?|[A-Za-z])"
_COMMAND = re.compile(
    rf"{_ACCENT}(?:\{{{_LETTER}?\}}|{_LETTER})|\\[A-Za-z]+ *|\\.|[{{}}~]|``|''|---?"
)
_PLAIN = {"{": "", "}": "", "~": " ", "\\\\": " ", "\\-": "", "\\/": "", "-": "-"}
_PLAIN |= {"--": "–", "---": "—", "``": "“", "''": "”", "\\{": "{", "\\}": "}"}
_PLAIN |= {f"\\{sign}": sign for sign in "%&$#_"}
_PLAIN |= {"\\textless": "<", "\\textgreater": ">", "\\LaTeX": "LaTeX", "\\TeX": "TeX"}


def read(content: Content) -> Iterator[Record]:
    text = with_plain_line_ends(decode(content))
    # An entry whose lines begin with % has been commented out.
    blocks = Splitter(re.sub(r"(?m)^[ \t]*%+[ \t]*@", "%", text)).split().blocks
    macros = {block.key.lower(): block.value for block in blocks if isinstance(block, String)}
    entries = [b for b in map(_recovered, blocks) if isinstance(b, Entry | ParsingFailedBlock)]
    if not entries and text.strip():
        raise UnreadableError("it has no entry such as @article{…}; export it again as BibTeX")
    for row, entry in enumerate(entries, 1):
        if not content.share.has(row):
            continue
        line = (entry.start_line or 0) + 1
        if not isinstance(entry, Entry):
            yield Record(fault="not a valid BibTeX entry; check its braces and commas", row=line)
            continue
        # Stray words before a field's name become part of its key.
        fields = {"".join(field.key.lower().split()[-1:]): field for field in entry.fields}
        title, subtitle, abstract = (
            latex_text(_value(fields[name].value, macros)) if name in fields else ""
            for name in ("title", "subtitle", "abstract")
        )
        line = (fields["abstract"].start_line or 0) + 1 if abstract else line
        title = ": ".join(filter(None, [title, subtitle]))
        yield abstract_record(title, abstract, entry.key, row, line)


def _recovered(block: Block) -> Block:
    """Exports repeat keys and fields, which the parser counts as errors."""
    if isinstance(block, ParsingFailedBlock) and block.ignore_error_block is not None:
        return block.ignore_error_block
    return block


def _value(source: str, macros: dict[str, str]) -> str:
    """A value is text in braces or quotes, or the name of a @string, or several joined by #."""
    parts, depth, quoted, start = [], 0, False, 0
    for mark in re.finditer(r'\\.|[{}"#]', source) if "#" in source else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            parts.append(source[start : mark.start()].strip())
            start = mark.end()
    parts.append(source[start:].strip())
    values = (macros.get(part.lower(), part) for part in parts)
    return "".join(value[1:-1] if value[:1] in ("{", '"') else value for value in values)


def latex_text(value: str) -> str:
    value = " ".join(value.split())
    if "$" in value:
        value = _FORMULA.sub(_formula, value)
    if "\\" in value or "^" in value:
        value = _RAISED.sub(r"<sup>\1</sup>", _REFERENCE.sub("", value))
    return _COMMAND.sub(lambda command: _command_text(command[0]), value)


def _formula(formula: re.Match[str]) -> str:
    """CO$_2$ and TNF-$\\alpha$ are words. A formula with operators is none."""
    source = formula[1]
    if re.search(r"[=<>/(]|\\(?:frac|sum|int|sqrt|[lg]eq?|in|sim|approx)(?![a-z])", source):
        return GAP
    return re.sub(r"\^(\w)", r"^{\1}", source).replace("_", "")


@lru_cache(maxsize=10_000)
def _command_text(command: str) -> str:
    """pylatexenc is too slow for whole abstracts, so it is asked once about each command."""
    if (plain := _PLAIN.get(command.rstrip())) is not None:
        return plain
    if re.fullmatch(
        r"\\(?:text(?:it|bf|rm|sc|sf|tt|sl|subscript)|emph|em|it|bf|math..) *", command
    ):
        return ""
    from pylatexenc.latex2text import LatexNodes2Text

    is_accent = re.match(_ACCENT, command)
    text = LatexNodes2Text().latex_to_text(command if is_accent else command.rstrip() + "{}" * 3)
    return unicodedata.normalize("NFC", text.replace("ı", "i") if is_accent else text)
