"""Files behind any fsspec URL."""

from collections.abc import Iterator
from glob import has_magic
from typing import Any
from urllib.parse import unquote, urlsplit

from fsspec import AbstractFileSystem, url_to_fs

from termloom.errors import TermloomError, UnavailableError
from termloom.sources.formats import find_format
from termloom.sources.limits import FILE_BYTES
from termloom.sources.locations import is_clutter, redacted

# What file systems call the fields that change with a file's content.
_VERSIONS = ("etag", "mtime", "modification_time", "lastmodified", "last_modified", "modify", "crc")

Entry = tuple[str, str, int, str | None]  # a file's location, name, size and stamp


def list_url(url: str) -> list[Entry]:
    try:
        return list(_list(url, *url_to_fs(url)))
    except ImportError as error:
        raise TermloomError(f"cannot open {redacted(url)}: {error}; install it with pip") from None
    except FileNotFoundError:
        raise TermloomError(f"nothing answers to {redacted(url)}; check the address") from None
    except ValueError:
        raise TermloomError(f"{redacted(url)} is not a URL that fsspec knows; check it") from None
    except Exception as error:  # each file system has its own, and they may quote a password
        raise UnavailableError(
            f"cannot list {redacted(url)} ({type(error).__name__}); "
            "check that it is up and readable"
        ) from None


def read_url(url: str) -> bytes:
    try:
        files, path = url_to_fs(url)
        # A web server need not tell a size beforehand, nor serve ranges.
        with files.open(path, "rb", **({"block_size": 0} if _is_web(url) else {})) as stream:
            data = bytearray()
            while len(data) <= FILE_BYTES and (chunk := stream.read(1 << 24)):
                data += chunk
            return bytes(data)
    except Exception as error:
        raise OSError(0, type(error).__name__) from None


def _is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


def _list(url: str, files: AbstractFileSystem, path: str) -> Iterator[Entry]:
    if _is_web(url):  # a page, not a folder of its links
        name = unquote(urlsplit(url).path.rpartition("/")[2]) or "index.html"
        # The ending of "page.php" says nothing of its format, so its content must.
        yield _entry(url, name if find_format(name) else f"{name}/", files.info(path))
        return
    if has_magic(path) and not files.exists(path):
        steps = path.split("/")
        root = "/".join(steps[: list(map(has_magic, steps)).index(True)])
        tops = files.glob(path, detail=True)
        if not tops:
            raise FileNotFoundError(path)
    else:
        tops = {path: files.info(path)}
        root = path if tops[path]["type"] == "directory" else path.rpartition("/")[0]
    # A file system's own paths leave out the host, and whatever it is chained to.
    first, chain, rest = url.partition("::")
    prefix = first[: first.rindex(path)] if path in first else first.partition("://")[0] + "://"
    for top, info in tops.items():
        is_folder = info["type"] == "directory"
        found = files.find(top, detail=True, on_error="raise") if is_folder else {top: info}
        for inner, details in found.items():
            name = inner.removeprefix(root).lstrip("/")
            if inner == path or not is_clutter(name):
                yield _entry(prefix + inner + chain + rest, name, details)


def _entry(url: str, name: str, info: dict[str, Any]) -> Entry:
    versions = [str(value) for key, value in sorted(info.items()) if key.lower() in _VERSIONS]
    size = info.get("size") or 0
    return url, name, size, f"{size} {' '.join(versions)}" if versions else None
