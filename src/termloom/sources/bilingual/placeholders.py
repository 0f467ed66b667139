"""Removing what a segment holds for programs: placeholders, tags and keyboard accelerators."""

import re
from collections.abc import Iterable

from termloom.sources.placeholders import GAP

# ICU's "{n, plural, one {a file} other {# files}}" shows one branch. The last is the general one.
_CHOICE = re.compile(
    r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?"
    r"(?:\s*+[\w=]++\s*+\{((?:[^{}]|\{[^{}]*+\})*+)\})++\s*\}"
)
_CHOICE_DEPTH = 3
_PLACEHOLDER = re.compile(
    r"""
      %%(?:[sd](?![a-z])|\(\w+\))?                          # a percent sign, or one filled in later
    | \{\{[^{}]{0,80}\}\}\}? | \{%[^{}]{0,200}%\}           # {{ name }}, {% tag %}
    | [%$\#]\{[^{}]{0,80}\}                                 # %{count}, ${name}
    | \{[\w.$@\[\]-]*+(?:[,:!][^{}]{0,40})?\}               # {0}, {name}, {size:.1f}
    | \$\(\w+\) | \$(?<!\w\$)[A-Za-z_]\w*\$?                # $(name), $name
    | %[A-Z][A-Z_\d]+%? (?<![\d]%) (?![a-z])                # %PRODUCT%
    | %(?<!\d%) (?:\d+\$|\(\w+\)|<\w+>(?=[sdf]\b))? [-+\#0]* (?:\d+|\*)? (?:\.(?:\d+|\*))?
      (?:hh?|ll?|[zjtL])? (?:[s@]|[A-Za-z](?![a-z])|<PRI\w+>)   # printf, but not "5%ige"
    | %(?<!\d%) L?\d\d?                                     # %1
    """,
    re.VERBOSE,
)
# Tools write formatting as <f0>, </f0> and <x1/> (OmegaT), as <0>, or as {1> and <1} (Phrase).
_SHORTHAND = re.compile(
    r"</?(?!h[1-6]>)[a-z]{0,4}\d+/?>|\{(?:\d+|[biu_^]{1,4})>|<(?:\d+|[biu_^]{1,4})\}"
)
_LINE_BREAK = re.compile(r"<br\d+/>")
_BETWEEN_SENTENCES = re.compile(r"(?<=[a-z.:!?])<[a-z]{0,4}\d+/>(?=[A-Z][a-z])")
_END_TAG = re.compile(r"</([A-Za-z][\w:-]*)>")
_TAG = re.compile(r"</?([A-Za-z][\w:-]*)(?:\s[^<>]*)?>")
# These are left for `normalise`, which ends a phrase at each.
_BLOCK_TAG = re.compile(r"p|div|h[1-6]|[uo]l|li|table|t[rdh]|title")
# Chinese and Japanese labels name their key in brackets: "文件(_F)".
_KEY_IN_BRACKETS = re.compile(r" ?[(（][_&~][A-Za-z0-9][)）]")
_LABEL_CHARACTERS = 80
_MARKERS = "&_~"


def without_placeholders(text: str, accelerator: str = "") -> str:
    """`accelerator` is the marker that the text's catalogue is known to use, if any."""
    if "<" in text or ">" in text:
        text = _without_tags(text)
    if "{" in text:
        for _ in range(_CHOICE_DEPTH):
            text = _CHOICE.sub(lambda choice: choice[1].replace("#", GAP), text)
    if "%" in text or "{" in text or "$" in text:
        text = _PLACEHOLDER.sub(lambda found: "%" if found[0] == "%%" else GAP, text)
    for marker in _MARKERS:
        if marker in text:
            text = _without_accelerator(text, marker, known=marker == accelerator)
    return text


def usual_accelerator(texts: Iterable[str]) -> str:
    """The marker that begins words in a catalogue's labels, as in "_File" and "Save _As"."""
    labels = [text for text in texts if len(text) < _LABEL_CHARACTERS]
    for marker in _MARKERS:
        marked = [label for label in labels if label.count(marker) == 1]
        initial = sum(_begins_word(label, marker) for label in marked)
        # Where most are inside words, they belong to names such as "user_id".
        if initial and 3 * initial >= len(marked):
            return marker
    return ""


def _without_tags(text: str) -> str:
    text = _BETWEEN_SENTENCES.sub(" ", _LINE_BREAK.sub("\n", text))
    text = _SHORTHAND.sub("", text)
    # A tag with no closing tag, such as <file> in a command's usage, is a word that gets
    # translated, so it stays.
    paired = {name for name in _END_TAG.findall(text) if not _BLOCK_TAG.fullmatch(name)}
    return _TAG.sub(lambda tag: "" if tag[1] in paired else tag[0], text) if paired else text


def _begins_word(label: str, marker: str) -> bool:
    before, _, after = label.partition(marker)
    capitalised = (before + after)[:1].isupper()
    return capitalised and after[:1].isalpha() and before[-1:] in ("", " ", "-", "'", "’")


def _without_accelerator(text: str, marker: str, *, known: bool) -> str:
    text = _KEY_IN_BRACKETS.sub("", text)
    before, found, after = text.partition(marker)
    if not found or marker in after or not after[:1].isalpha():
        return text
    if marker == "&" and re.match(r"\w+;", after):
        return text
    if before[-1:].isalpha():
        # "E&xit" and "Pre_ferences", but not "R&D" or "GIT_DIR".
        is_label = len(text) < _LABEL_CHARACTERS and text[0].isupper() and after[0].islower()
        is_accelerator = is_label and (known or marker == "&")
    else:
        is_accelerator = known or _begins_word(text, marker)
    return before + after if is_accelerator else text
