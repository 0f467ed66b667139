"""An Office file: a zip archive of XML parts that point to each other."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from termloom.sources import limits
from termloom.sources.archives import open_zip, read_member, unpacked_size
from termloom.sources.elements import whole_tree
from termloom.sources.records import Content, UnreadableError


class Link(NamedTuple):
    kind: str  # the last word of the relationship's type, such as "styles"
    part: str


class Package:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._archive = open_zip(content)
        self._members = {member.filename.lower(): member for member in self._archive.infolist()}
        self._growth = limits.allowance(content) / max(1, unpacked_size(self._archive))
        self._links: dict[str, dict[str, Link]] = {}
        self._visited: set[str] = set()
        # Why embedded parts could not be read.
        self.faults: list[str] = []

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._members

    def first_visit(self, part: str) -> bool:
        """A part is read once, or many links to it would get around the limit on expansion."""
        is_new = part.lower() not in self._visited
        self._visited.add(part.lower())
        return is_new

    def data(self, part: str) -> bytes:
        if part not in self:
            raise UnreadableError(f"its part {part} is missing; save or fetch it again")
        return read_member(self._archive, self._members[part.lower()])

    def embedded(self, part: str) -> Content:
        """A file inside this one, with its share of the limits."""
        data, outer = self.data(part), self._content
        # The encoding that the user named is that of their own text files.
        options = outer.options.model_copy(update={"encoding": None})
        inner = replace(outer, name=part, data=data, options=options, depth=outer.depth + 1)
        return replace(inner, allowance=int(self._growth * len(data)))

    def xml(self, part: str) -> Element:
        """A part's tree, whose tags have no namespace."""
        data, depth = self.data(part), 0
        encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
        root = whole_tree(data.decode(encoding))
        level = [root]
        while level:
            limits.check_nesting(depth := depth + 1)
            for element in level:
                element.tag = _local(element.tag)
            level = list(chain.from_iterable(level))
        return root

    def links(self, part: str) -> dict[str, Link]:
        """A part's links to other parts, by id. Links that leave the file are never followed."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            self._links[part] = {
                link.get("Id", ""): Link(
                    link.get("Type", "").rpartition("/")[2], _resolve(folder, link)
                )
                for link in (self.xml(listing) if listing in self else ())
                if link.get("TargetMode") != "External"
            }
        return self._links[part]

    def linked(self, part: str, kind: str, usual: str = "") -> str | None:
        """The part of a kind that `part` links to, or else the one under the usual name."""
        named = (link.part for link in self.links(part).values() if link.kind == kind)
        return next((name for name in (*named, usual) if name in self), None)

    def targets(self, part: str, element: Element) -> Iterator[Link]:
        """The links that an element's attributes name."""
        links = self.links(part)
        for name, value in element.attrib.items():
            if "relationships}" in name and value in links:
                yield links[value]


def attribute(element: Element | None, name: str) -> str | None:
    """An attribute by its name in any namespace, as these differ between editions of a format."""
    if element is not None:
        for key, value in element.attrib.items():
            if _local(key) == name:
                return value
    return None


@lru_cache(1_000)
def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _resolve(folder: str, link: Element) -> str:
    path = posixpath.join("/", folder, unquote(link.get("Target", "")))
    return posixpath.normpath(path).lstrip("/")
