"""A zip archive, read as a folder."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from zipfile import ZipFile, ZipInfo

from termloom.sources import formats, limits
from termloom.sources.archives import open_zip, read_member, unpacked_size
from termloom.sources.locations import is_clutter
from termloom.sources.records import Content, Record, Share


def read(content: Content) -> Iterator[Record]:
    archive = open_zip(content)
    members = [m for m in archive.infolist() if not (m.is_dir() or is_clutter(_path(m)))]
    growth = limits.allowance(content) / max(1, unpacked_size(archive))
    uses: Counter[str] = Counter()
    if not members:
        yield Record(fault="it holds no files; check the archive")
    for number, member in enumerate(members):
        path = _path(member)
        uses[path] += 1
        share = content.share if len(members) == 1 else Share()
        if len(members) == 1 or content.share.has(number):
            inner = Content(
                path, b"", content.options, share, content.depth + 1, int(growth * member.file_size)
            )
            name = path if uses[path] == 1 else f"{path} ({uses[path]})"
            for record in formats.catching_faults(_records(archive, member, inner), "zip"):
                yield record._replace(member=f"{name}/{record.member}" if record.member else name)


def _path(member: ZipInfo) -> str:
    steps = member.filename.replace("\\", "/").split("/")
    return "/".join(step for step in steps if step not in ("", ".", ".."))


def _records(archive: ZipFile, member: ZipInfo, content: Content) -> Iterator[Record]:
    formats.require_format(content.name)
    yield from formats.read(replace(content, data=read_member(archive, member)))
