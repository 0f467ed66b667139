"""Raised numbers that point to a note or a source, and are no part of the word before them."""

import re

# After a longer word than a unit or a formula has: "pump¹²" and "failed.³⁻⁵", but not "cm²".
NOTE_MARK = r"[^\W\d_A-Z]{4}[.,;:)”’]*(?P<mark>\d+(?:[,–-]\d+)*)$"


def is_note_mark(before: str, raised: str) -> bool:
    found = re.search(NOTE_MARK, before[-10:] + raised.replace(" ", ""))
    return found is not None and found["mark"] == raised.replace(" ", "")
