"""Word documents, as they read with all tracked changes accepted.

Tables, text boxes and notes are text; headers, footers, comments and contents lists are not.
"""

from collections.abc import Iterator

from termloom.sources.archives import open_zip, read_member
from termloom.sources.elements import events
from termloom.sources.notes import is_note_mark
from termloom.sources.records import Content, Record, UnreadableError

# A fallback repeats its text box for old readers; properties hold tab stops, which are no tabs.
_SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(content: Content) -> Iterator[Record]:
    archive = open_zip(content)
    parts = [
        member
        for kind in ("document", "footnotes", "endnotes")
        for member in archive.infolist()
        if member.filename.removesuffix(".xml").rstrip("0123456789") == f"word/{kind}"
    ]
    if not parts:
        raise UnreadableError("it is not a Word document; give it its right extension")
    texts = (read_member(archive, part).decode("utf-8-sig") for part in parts)
    yield Record("\n\n".join(paragraph for text in texts for paragraph in _paragraphs(text)))


def _paragraphs(xml: str) -> Iterator[str]:
    # A text box is a paragraph in the middle of another.
    open_paragraphs: list[list[str]] = [[]]
    skipping = 0
    contents_entry = raised = False
    for starts, name, element in events(xml):
        if name in _SKIPPED:
            skipping += 1 if starts else -1
        elif name in ("r", "vertAlign") and starts:
            raised = "superscript" in element.attrib.values()
        elif name == "pStyle" and starts:
            contents_entry = any(style.startswith("TOC") for style in element.attrib.values())
        elif skipping:
            continue
        elif name == "p" and starts:
            open_paragraphs.append([])
        elif name == "p":
            text = "".join(open_paragraphs.pop())
            if not contents_entry:
                yield text
            contents_entry = False
            element.clear()
        elif not starts and (piece := element.text if name == "t" else _CHARACTERS.get(name)):
            pieces = open_paragraphs[-1]
            if not (raised and is_note_mark("".join(pieces[-3:]), piece)):
                pieces.append(piece)
