"""Formulas and template tags, which stand in a sentence but are no words of it."""

import re
import unicodedata
from contextlib import suppress

# Takes the place of what is left out, so that the words on either side do not form a phrase.
GAP = "…"

_GREEK = re.compile(r"\\(?:var|up|text)?([A-Za-z]{2,7})(?![A-Za-z]) *")
_NOT_SHOWN = re.compile(r"\\(?:mathrm|text|rm|mathit)(?![a-z])|[{}_^ ]")
_SYMBOL = re.compile(r"[^\W_]{1,3}\+?")
_GREEK_LETTER = re.compile("[Α-ω]")

# No tag spans a blank line or another tag's start, so a stray "{{" costs no text and no time.
_IN_TAG = r"(?:(?!\{[{%]|\n[ \t]*\n).)*?"
_TEMPLATE = re.compile(
    r"\{%-?\s*(highlight|comment|codeblock|code|mermaid)\b(?:(?!\{%-?\s*\1).)*?end\1\s*-?%\}"
    r"|\{\{[<%]\s*(highlight|code|mermaid|math|katex|comment)\b"
    r"(?:(?!\{\{[<%]\s*\2).)*?\{\{[<%]\s*/\s*\2\s*[>%]\}\}"
    rf"|\$?\{{\{{\{{?{_IN_TAG}\}}\}}+|\{{%{_IN_TAG}%\}}|\{{#\s[^{{}}]*#\}}|\$\{{[\w.:-]+\}}",
    re.DOTALL,
)
# As MathJax finds them. Brackets that are only escaped hold no sign of TeX.
_TEX = re.compile(
    r"\\\((?P<inline>(?:(?!\\[()]).){1,2000})\\\)|\\\[(?P<display>(?:(?!\\[][]).){1,4000})\\\]"
    r"|\\begin\{(?P<name>\w+\*?)\}(?:(?!\\begin\{(?P=name)\}).){0,4000}?\\end\{(?P=name)\}"
    r"|\$\$(?=[^$]*[\\^_=])[^$]{1,2000}\$\$(?!\w)",
    re.DOTALL,
)
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?:(?=#.*\n|\s*[\w\"' .-]+[:=])(?:.*\n)+?)?(?:\1|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
_SIGN_OF_TEX = re.compile(r"[\\^_=]|^\s*\w\s*$")


def greek_letter(command: str) -> str | None:
    """The letter for a TeX command such as `\\alpha`."""
    if found := _GREEK.fullmatch(command):
        case = "CAPITAL" if found[1][0].isupper() else "SMALL"
        with suppress(KeyError):
            name = found[1].upper().replace("LAMBDA", "LAMDA")
            return unicodedata.lookup(f"GREEK {case} LETTER {name}")
    return None


def formula_text(tex: str, before: str = "", after: str = "") -> str:
    """A gap, unless the formula is a Greek letter or part of a word: CO$_2$, $k$-means."""
    shown = _NOT_SHOWN.sub("", _GREEK.sub(lambda name: greek_letter(name[0]) or name[0], tex))
    in_word = before.isalpha() or "-" in (before, after)
    return shown if (_SYMBOL if in_word else _GREEK_LETTER).fullmatch(shown) else GAP


def without_front_matter(text: str) -> str:
    """The settings for a site's generator, at the top of a file. Every line keeps its number."""
    found = _FRONT_MATTER.match(text)
    return "\n" * found[0].count("\n") + text[found.end() :] if found else text


def without_template_tags(text: str) -> str:
    """Those of Jinja, Liquid, Hugo and their like. Every line keeps its number."""
    return _TEMPLATE.sub(gap_for, text) if "{" in text else text


def without_tex(text: str) -> str:
    """Formulas in a page that a script would typeset. Every line keeps its number."""

    def replace(found: re.Match[str]) -> str:
        tex = found["inline"] or found["display"]
        return found[0] if tex and not _SIGN_OF_TEX.search(tex) else gap_for(found)

    return _TEX.sub(replace, text) if "\\" in text or "$$" in text else text


def gap_for(found: re.Match[str]) -> str:
    """What replaces a match: a gap inside a line, and nothing where it fills its lines."""
    text, (start, end) = found.string, found.span()
    before = text[max(0, start - 80) : start].rpartition("\n")[2]
    after = text[end : end + 80].partition("\n")[0]
    if before.strip() or after.strip():
        # An empty line would cut the sentence in two.
        return GAP + f"\n{GAP}" * found[0].count("\n")
    return "\n" * found[0].count("\n")
