"""A gzipped file of any other format."""

from collections.abc import Iterator
from dataclasses import replace
from gzip import GzipFile
from io import BytesIO

from termloom.sources import formats, limits
from termloom.sources.records import Content, Record

_CHUNK = 4 * limits.MEGABYTE


def read(content: Content) -> Iterator[Record]:
    allowed = limits.allowance(content)
    unpacked = BytesIO()
    name = content.name.rpartition(".")[0] if formats.extension(content.name) else content.name
    # A file named .gz may not be gzipped: browsers unpack a download and keep its name, and Parquet
    # files are named after the compression that they use inside.
    packed = content.data.startswith(b"\x1f\x8b") or not (content.data and formats.extension(name))
    with GzipFile(fileobj=BytesIO(content.data)) if packed else BytesIO(content.data) as stream:
        while unpacked.write(stream.read(_CHUNK)):
            limits.check_expansion(unpacked.tell(), allowed)
            limits.check_size(unpacked.tell())
    data, depth = unpacked.getvalue(), content.depth + 1
    yield from formats.read(replace(content, name=name, data=data, depth=depth, allowance=allowed))
