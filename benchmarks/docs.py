"""Putting measured tables into the docs, each in the place of the one with its header."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def write_table(table, folder=DOCS):
    """Whether some page shows this table."""
    header = table.partition("\n")[0]
    old = re.compile(rf"^{re.escape(header)}\n(?:\|.*\n)+", re.MULTILINE)
    for page in sorted(folder.glob("*.md")):
        text, found = old.subn(lambda _: table, page.read_text("utf-8"))
        if found:
            page.write_text(text, "utf-8")
            return True
    return False
