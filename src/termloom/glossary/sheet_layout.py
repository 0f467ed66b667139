"""How a glossary's columns look in a workbook, for someone who is to fill it in."""

from collections.abc import Sequence
from dataclasses import replace

from termloom.glossary.as_found import ADOPTED, AS_FOUND, FOUND, UNCONFIRMED
from termloom.glossary.workbooks import Layout, Look

_TERM, _TEXT, _SOURCE, _CHOICE = 20, 46, 16, 12  # widths, in characters
_LIST_HINT = " Put ; between them."
_HEADWORD = Look(_TERM, "The term as the glossary should have it. Add missing terms in new rows.")
_LOOKS = {
    "headword": _HEADWORD,
    "term": _HEADWORD,
    "status": Look(
        _CHOICE, "Does this term belong in the glossary?", ("accepted", "rejected", "undecided")
    ),
    "definition": Look(_TEXT, "Write a definition. Correct or delete one that is wrong."),
    "definition_status": Look(
        _TERM,
        "Choose adopted to keep a found definition as it is. One that you edit is yours anyway.",
        (FOUND, ADOPTED),
    ),
    "note": Look(_TERM, "Anything else that users of the glossary should know."),
    "variants": Look(_TEXT, "Other spellings. Add synonyms, and delete wrong ones." + _LIST_HINT),
    "acronyms": Look(_CHOICE, "Short forms of the term." + _LIST_HINT),
    "deprecated": Look(_TERM, "Words that should not be used for this term." + _LIST_HINT),
    **dict.fromkeys(["example", "found_definition"], Look(_TEXT)),
    **dict.fromkeys(["source", "found_in", "definition_source"], Look(_SOURCE)),
    **dict.fromkeys(["key", "normalized", "words", "nested", "id", AS_FOUND], Look(hidden=True)),
}
_LANGUAGE_LOOKS = {
    "translation": Look(_TERM, "Correct or delete a wrong translation, and fill in a missing one."),
    "status": Look(
        _CHOICE,
        "Choose preferred to confirm the translation. One that you edit is confirmed anyway.",
        (UNCONFIRMED, "preferred", "admitted", "deprecated"),
    ),
    "variants": Look(_TERM, "Other translations." + _LIST_HINT),
    "acronyms": Look(_CHOICE, "Short forms of the translation." + _LIST_HINT),
    "deprecated": Look(_TERM, "Translations that should not be used." + _LIST_HINT),
    "definition": Look(_TEXT, "The definition in this language."),
}
_GREEN, _RED = "#C6E0B4", "#F8CBAD"
_COLOURS = {
    **dict.fromkeys(["accepted", "preferred", "admitted", ADOPTED], _GREEN),
    **dict.fromkeys(["rejected", "deprecated"], _RED),
}


def sheet_layout(columns: Sequence[str]) -> Layout:
    looks = {name: _LANGUAGE_LOOKS.get(name.partition("_")[0], Look()) for name in columns}
    looks |= _LOOKS
    if "headword" in columns:  # then `term` only shows the commonest spelling
        looks["term"] = replace(_HEADWORD, hint="")
    return Layout(looks, columns.index("status") + 1, _COLOURS)
