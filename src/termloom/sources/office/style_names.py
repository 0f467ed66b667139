"""What the name of a style, or the instruction of a field, says about its text."""

import re

# The instruction of a Word field whose result is a list of contents or an index.
GENERATED_LIST_FIELD = re.compile(r"\s*(?:TOC|INDEX)\b")
_ROLES = {
    "heading": r"^(?:heading(?: \d)?|title|subtitle)$",
    "code": r"^(?!.*(?:caption|heading|title))"
    r".*\b(?:code(?:block)?|verbatim|preformatted|source text|teletype|quell(?:code|text))\b",
    "defined_term": r"^(?:defined term|definition term|html definition)\b",
    # Lists of contents, figures and index entries repeat the text. A placeholder is a prompt.
    "hidden": r"^(?:(?:toc|contents|index) (?:\d|heading)|table of figures|placeholder text)$",
}


def roles(name: str) -> dict[str, bool]:
    """The fields of `Style` that the name sets. Files keep built-in names in English."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|_20_|[_-]", " ", name).strip().lower()
    return {role: True for role, pattern in _ROLES.items() if re.match(pattern, words)}
