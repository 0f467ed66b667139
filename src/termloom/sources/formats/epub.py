"""EPUB books: the chapters in reading order, as one document."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from termloom.sources.archives import open_zip, read_member
from termloom.sources.decoding import decode
from termloom.sources.elements import events
from termloom.sources.formats.html import fragment_text
from termloom.sources.records import Content, Record, UnreadableError

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
# What the guide of EPUB 2 calls the pages that are not the book's own text.
_NOT_TEXT = {"toc", "index", "cover", "copyright-page", "loi", "lot"}


def read(content: Content) -> Iterator[Record]:
    archive = open_zip(content)
    members = {member.filename.lower(): member for member in archive.infolist()}

    def text_of(path: str) -> str:
        data = read_member(archive, members[path.lower()])
        return decode(replace(content, data=data), html=True)

    def elements(path: str, *names: str) -> list[Element]:
        if path.lower() not in members:
            return []
        return [found for starts, name, found in events(text_of(path)) if starts and name in names]

    if not (roots := elements(_CONTAINER, "rootfile")):
        raise UnreadableError("it is not an EPUB book; give it its right extension")
    package = roots[0].attrib["full-path"]
    locked = {unquote(e.attrib["URI"]) for e in elements(_ENCRYPTION, "CipherReference")}
    chapters = _chapters(elements(package, "item", "itemref", "reference"), package)
    if locked.intersection(chapters):
        raise UnreadableError("it is protected by DRM; ask its publisher for a copy without")
    present = [path for path in chapters if path.lower() in members]
    yield Record("\n\n".join(fragment_text(text_of(path)) for path in present))
    for path in chapters if len(present) < len(chapters) else ():
        if path.lower() not in members:
            yield Record(fault="the book lacks this chapter; fetch it again", member=path)
    if not chapters:
        yield Record(fault="it lists no chapters; save or fetch it again")


def _chapters(elements: list[Element], package: str) -> list[str]:
    """The paths in the spine, each once, without the navigation and other front and back matter."""

    def path(element: Element) -> str:
        href = unquote(element.attrib["href"].partition("#")[0])
        return posixpath.normpath(posixpath.join(posixpath.dirname(package), href))

    pages = {
        item.get("id"): path(item)
        for item in elements
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    # A reference to a place within a file says nothing about the rest of that file.
    matter = {
        path(e) for e in elements if e.get("type") in _NOT_TEXT and "#" not in e.attrib["href"]
    }
    spine = dict.fromkeys(pages[e.attrib["idref"]] for e in elements if e.get("idref", "") in pages)
    return [chapter for chapter in spine if chapter not in matter] or list(spine)
