"""LaTeX, as it reads when typeset. No other file is opened: each is a document of its own.

pylatexenc is not used, as it takes several times as long as all the rest of a run.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from termloom.sources import limits
from termloom.sources.decoding import decode
from termloom.sources.formats import latex_commands as commands
from termloom.sources.markup import Markup, at_line, marked
from termloom.sources.placeholders import GAP, formula_text, greek_letter
from termloom.sources.records import Content, Record

MACRO_CHARACTERS = 200  # a longer macro is not expanded
_TOKEN = re.compile(
    r"(?P<words>[^\\{}$%&\n]+)|(?P<line_end>(?:%[^\n]*)?\n(?:[ \t]*\n)*[ \t]*)"
    r"|\$\$(?P<display>(?:[^$\\\n]|\\.|\n(?!\n)|\$(?!\$))*+)\$\$"
    r"|\$(?P<formula>(?:[^$\\\n]|\\.|\n(?!\n))++)\$"
    r"|\\(?P<command>[A-Za-z]+|.)|.",
    re.DOTALL,
)
_BRACE = re.compile(r"\\.|%.*|[{}]")
_SPACE = re.compile(r"[ \t]*(?:(?:%.*)?\n[ \t]*(?!\s))?")
_OPTION = re.compile(r"\*|[ \t]*\[((?:[^\[\]{}]|\{[^{}]*\}|\[[^\[\]]*\])*+)\]|<[\d+,-]+>")
_ACCENTED = re.compile(r"\s*(?:\{\s*\\?([A-Za-z])\s*\}|\\([ij])\b ?|([A-Za-z]))")
_VERBATIM = re.compile(r"([^\w\s{])(.*?)\1")
_DEFINED = re.compile(r"\*?\s*\{?\s*\\([A-Za-z@]+|.)\s*\}?((?:#\d|\[[^\]\n]*\])*)")
_DIMENSION = re.compile(r"=?-?[\d.]+ ?(?:pt|em|ex|cm|mm|in)\b")
_KEY = re.compile(r"[^\s{}\\]*\w[:_/=]\w[^\s{}]*|[\d.]+\w*|\w+ *=[^{}]*")
_IN_ARGUMENT = re.compile(
    r"""\\(?P<accent>[`'^"~])\{?\\?(?P<letter>[A-Za-z])|\\(?P<name>[A-Za-z]+|.)|[{}$]|%.*"""
)
_ADDRESS = re.compile(r"\\(?:url|href)\{[^{}\s]*\}")
_ENVIRONMENT_EDGE = re.compile(r"\s*\\(begin|end)\{(\w+\*?)\}\s*")
_NAME = re.compile(r"^(?!\(?[ivx]+[.)])(?=.*[^\W\d_]{2})")  # not "a)" or "(iv)"
_BEGIN_DOCUMENT = re.compile(r"(?m)^[^%\n]*?\\begin\s*\{document\}")
_USES_GERMAN = re.compile(r"\\(?:usepackage|documentclass).*german")


def read(content: Content) -> Iterator[Record]:
    source = "\n".join(decode(content).replace("\r\r\n", "\n").splitlines()) + "\n"
    # In an address, "%" starts no comment.
    source = _ADDRESS.sub(lambda address: address[0].replace("%", "_"), source)
    yield Record(_Typesetter(source, limits.allowance(content)).text())


class _Group(NamedTuple):
    """Text in braces, or the part of it that follows a switch such as `\\em`."""

    start: int  # its first piece
    markup: Markup | None = None
    is_note: bool = False
    is_switch: bool = False


class _Typesetter:
    def __init__(self, source: str, allowance: int) -> None:
        self.source, self.at, self.allowance = source, 0, allowance
        self.line, self.counted, self.expanded = 1, 0, 0
        self.pieces: list[str] = []
        self.notes: list[str] = []
        self.groups: list[_Group] = []
        self.open_markup: set[Markup] = set()
        self.macros: dict[str, str] = {}
        # Short names for the two ends of an environment, such as \be and \ee.
        self.begins: dict[str, str] = {}
        self.ends: dict[str, str] = {}
        self.glossary: dict[str, str] = {}
        self.second_arguments: set[int] = set()
        self.missing: set[str] = set()  # closers that were searched for in vain
        self.closing = _closing_braces(source)
        self.signs = commands.LIGATURES | (commands.GERMAN if _USES_GERMAN.search(source) else {})
        self.sign = re.compile("|".join(map(re.escape, self.signs)))

    def text(self) -> str:
        if body := _BEGIN_DOCUMENT.search(self.source):
            self._read_preamble(body.end())
        self._read_to(len(self.source))
        return "\n\n".join(["".join(self.pieces), *self.notes])

    def _read_preamble(self, end: int) -> None:
        """Only the title, the abstract and the glossary's entries are text. Macros are noted."""
        while self.at < end:
            token = self._next_token()
            name = token["command"] or ""
            if name in ("title", "subtitle", "abstract"):
                self._skip_options()
                stop = self._argument_end() or self.at
                self._command(name)
                self._read_to(stop)
            elif name in commands.DEFINITIONS or name in ("newacronym", "newglossaryentry"):
                self._command(name)
        self.at = end

    def _next_token(self) -> re.Match[str]:
        token = _TOKEN.match(self.source, self.at)
        assert token
        self.at = token.end()
        return token

    def _read_to(self, end: int) -> None:
        self._mark_line()
        while self.at < end:
            token = self._next_token()
            kind, text = token.lastgroup, token[0]
            if kind == "words":
                self.pieces.append(self.sign.sub(lambda sign: self.signs[sign[0]], text))
            elif kind == "line_end":
                self.pieces.append("\n\n" if text.count("\n") > 1 else " " * (text[0] != "%"))
                self._mark_line()
            elif kind == "command":
                self._command(token["command"])
            elif kind:
                before = self.source[token.start() - 1]
                self.pieces.append(formula_text(token[kind], before, self.source[self.at]))
            elif text == "{":
                # Two arguments of a command that is not known were never one phrase.
                self.pieces.append("\n\n" * (token.start() in self.second_arguments))
                self._open()
            elif text == "}":
                self._close()
            elif text == "&":
                self.pieces.append("\n\n")

    def _mark_line(self) -> None:
        self.line += self.source.count("\n", self.counted, self.at)
        self.counted = max(self.counted, self.at)
        self.pieces.append(at_line(self.line))

    def _open(self, markup: Markup | None = None, **kind: bool) -> None:
        markup = None if markup in self.open_markup else markup
        self.open_markup.update([markup] if markup else [])
        self.groups.append(_Group(len(self.pieces), markup, **kind))
        if kind.get("is_note"):
            self._mark_line()

    def _close(self) -> None:
        while self.groups:
            start, markup, is_note, is_switch = self.groups.pop()
            if markup:
                self.open_markup.remove(markup)
                around = "\n\n" * (markup == Markup.HEADING)
                self.pieces[start:] = [around, marked("".join(self.pieces[start:]), markup), around]
            elif is_note:
                self.notes.append("".join(self.pieces[start:]))
                del self.pieces[start:]
            if not is_switch:
                return

    def _command(self, name: str) -> None:
        if name in self.macros:
            self._expand(self.macros[name])
        elif commands.NO_PROSE.fullmatch(environment := self.begins.get(name, "")):
            self._skip_past(self.ends.get(environment, f"\\end{{{environment}}}"))
            self.pieces.append("\n\n")
        elif name in commands.ACCENTS and (letter := self._take(_ACCENTED)):
            self.pieces.append(letter[letter.lastindex or 0] + commands.ACCENTS[name])
        elif (symbol := commands.SYMBOLS.get(name, greek_letter(f"\\{name}"))) is not None:
            self.pieces.append(symbol)
            # TeX drops the space that ends a command's name, as in "Stra\ss e".
            if len(name) <= 2 and name.isalpha():
                self._take(_SPACE)
        elif name in ("(", "["):
            self._skip_past("\\)" if name == "(" else "\\]")
            self.pieces.append(GAP)
        elif name == "\\":
            self._skip_options()
            self.pieces.append(" " if Markup.HEADING in self.open_markup else "\n\n")
        elif name in ("begin", "end"):
            self._environment(name == "begin")
        elif name == "iffalse":
            self._skip_past("\\fi")
        elif name in commands.DEFINITIONS:
            self._define()
        elif name in ("newacronym", "acro", "acrodef", "newglossaryentry"):
            self._glossary_entry(name)
        elif name in commands.SWITCHES:
            self._open(commands.SWITCHES[name], is_switch=True)
            self._take(_SPACE)
        elif name in ("verb", "lstinline", "mintinline"):
            self._inline_code(name)
        else:
            self._command_with_arguments(name)

    def _command_with_arguments(self, name: str) -> None:
        label = self._skip_options()
        if name in commands.BREAKS:
            self.pieces.append("\n\n")
        if name == "item":
            term = self._plain(label).rstrip(": ")
            self.pieces += [marked(term, Markup.DEFINED_TERM), "\n\n"] if _NAME.search(term) else []
        elif name in commands.HIDDEN_ARGUMENTS:
            self._skip_arguments(commands.HIDDEN_ARGUMENTS[name])
        elif name in commands.QUANTITIES or commands.REFERENCE.fullmatch(name):
            self._skip_arguments(2 if name in commands.QUANTITIES else 1)
            self.pieces.append(GAP)
        elif commands.GLOSSARY_USE.fullmatch(name):
            key = self._argument()
            self._expand(self.glossary.get(key, key) + "s" * name.endswith(("pl", "p")))
        elif commands.SILENT.fullmatch(name) or name in commands.BREAKS:
            self._take(_DIMENSION)
        elif (end := self._argument_end()) is None or end == self.at + len("{}"):
            self._take(_DIMENSION)
            self.pieces.append(GAP)
        elif name not in commands.MARKING and _KEY.fullmatch(self.source, self.at + 1, end - 1):
            self.at = end
            self.pieces.append(GAP)
        else:
            self.at += 1
            self._open(commands.MARKING.get(name), is_note=name in commands.NOTES)
            if self.source.startswith("{", end) and name not in commands.MARKING:
                self.second_arguments.add(end)

    def _environment(self, begins: bool) -> None:
        name = self._argument()
        self.pieces.append("\n\n")
        if not begins:
            self.at = len(self.source) if name == "document" else self.at
        elif commands.NO_PROSE.fullmatch(name):
            self._skip_past(f"\\end{{{name}}}")
        else:
            title = self._skip_options()
            self._skip_arguments(commands.LAYOUT_ARGUMENTS.get(name, 0))
            # As in "\begin{definition}[Heat pump]". Other options place a float or set keys.
            if re.match(r"[^\W\d_][^\W\d_A-Z]{2}[^=]*$", title) and title[0].isupper():
                kind = Markup.DEFINED_TERM if name.startswith("def") else Markup.HEADING
                self.pieces += [marked(self._plain(title), kind), "\n\n"]
            elif name == "frame" and self._argument_end():
                self._command_with_arguments("frametitle")

    def _define(self) -> None:
        """Only macros that stand for a few words are expanded, such as a product's name."""
        if defined := self._take(_DEFINED):
            body = self._argument()
            if edge := _ENVIRONMENT_EDGE.fullmatch(body):
                if edge[1] == "begin":
                    self.begins[defined[1]] = edge[2]
                else:
                    self.ends[edge[2]] = f"\\{defined[1]}"
            elif not defined[2] and len(body) <= MACRO_CHARACTERS:
                text = self._plain(body)
                if re.search(r"\w", text) and not re.search(r"\\(?:begin|end|math|ensure)", body):
                    self.macros[defined[1]] = text[:MACRO_CHARACTERS]

    def _glossary_entry(self, name: str) -> None:
        self._skip_options()
        key = self._argument()
        if name == "newglossaryentry":
            fields = self._argument()
            term, meaning = (_field(fields, field) for field in ("name", "description"))
        else:
            term = self._argument() if name == "newacronym" else self._skip_options() or key
            meaning = self._argument()
        term, meaning = self._plain(term), self._plain(meaning)
        self.glossary[key] = term[:MACRO_CHARACTERS]
        self.pieces.append("\n\n")
        self._mark_line()
        if name == "newglossaryentry":
            self.pieces.append(f"{marked(term, Markup.DEFINED_TERM)}\n\n{meaning}\n\n")
        else:
            self.pieces.append(f"{marked(meaning, Markup.DEFINED_TERM)} ({term})\n\n")

    def _inline_code(self, name: str) -> None:
        self._skip_options()
        if name == "mintinline":
            self._argument()
        code = self._take(_VERBATIM)
        self.pieces.append(marked(code[2] if code else self._argument(), Markup.CODE))

    def _expand(self, text: str) -> None:
        self.expanded += len(text)
        limits.check_expansion(self.expanded, self.allowance, "save it as PDF")
        self.pieces.append(text)

    def _plain(self, source: str) -> str:
        """The words of a short argument, with its accents and known macros."""

        def replace(found: re.Match[str]) -> str:
            if found["accent"]:
                return found["letter"] + commands.ACCENTS[found["accent"]]
            name = found["name"] or ""
            return (
                self.macros.get(name) or commands.SYMBOLS.get(name) or greek_letter(found[0]) or ""
            )

        return " ".join(_IN_ARGUMENT.sub(replace, source).replace("~", " ").split())

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.source, self.at)
        self.at = found.end() if found else self.at
        return found

    def _skip_options(self) -> str:
        """Move past any optional arguments, and return the text of the last that has any."""
        last = ""
        while option := self._take(_OPTION):
            last = option[1] or last
        return last

    def _argument_end(self) -> int | None:
        """If an argument in braces follows, moves to its start and gives its end."""
        before = self.at
        self._take(_SPACE)
        if self.at not in self.closing:
            self.at = before
        return self.closing.get(self.at)

    def _argument(self) -> str:
        if (end := self._argument_end()) is None:
            return ""
        start, self.at = self.at, end
        return self.source[start + 1 : end - 1]

    def _skip_arguments(self, count: int) -> None:
        for _ in range(count):
            self._skip_options()
            self._argument()

    def _skip_past(self, closer: str) -> None:
        """Move past the next `closer`. If there is none, stay in place."""
        if closer not in self.missing and (found := self.source.find(closer, self.at)) >= 0:
            self.at = found + len(closer)
        else:
            self.missing.add(closer)


def _closing_braces(source: str) -> dict[int, int]:
    """For the place of each opening brace, the place after the one that closes it."""
    closing, opened = {}, []
    for found in _BRACE.finditer(source):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}" and opened:
            closing[opened.pop()] = found.end()
    return closing


def _field(fields: str, name: str) -> str:
    found = re.search(rf"\b{name}\s*=\s*(\{{(?:[^{{}}]|\{{[^{{}}]*\}})*+\}}|[^,]*)", fields)
    return found[1] if found else ""
