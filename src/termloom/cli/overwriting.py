"""Refusing an output that would replace one of the command's inputs."""

import os
from collections.abc import Iterable
from glob import has_magic
from itertools import islice
from pathlib import Path

from termloom.errors import UsageError

STANDARD_INPUT_DESCRIPTOR = 0


def check_output(path: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse a path that is an input or cannot be written. Call this before the work starts."""
    if path.is_dir() or not Path(os.path.realpath(path)).parent.is_dir():
        raise UsageError(f"cannot write {path}; name a file in a folder that exists")
    if not path.is_file():
        return
    sources = [
        os.path.expanduser(str(source).removeprefix("file://"))  # noqa: PTH111
        for source in filter(None, inputs)
    ]
    output = path.stat()
    named = (STANDARD_INPUT_DESCRIPTOR if source == "-" else source for source in sources)
    if any(_is_same_file(source, output) for source in named):
        raise UsageError(f"{path} is an input; write to another file")
    # An earlier result is never read as a document, so it may be replaced even inside the corpus.
    # Test for that first, because listing a large corpus is slow.
    if output.st_size and not _is_result(path) and _is_document(output, sources):
        raise UsageError(f"{path} is an input; write to a file outside the corpus")
    if not os.access(path, os.W_OK):
        raise UsageError(f"{path} is read-only; write to another file")


def check_unreviewed(workbook: Path) -> None:
    """Refuse to replace a glossary's workbook that has been saved from a spreadsheet since."""
    from termloom.glossary.as_found import AS_FOUND
    from termloom.glossary.workbooks import was_saved_again

    if workbook.is_file() and was_saved_again(workbook.read_bytes(), AS_FOUND):
        raise UsageError(
            f"{workbook} was saved again after Termloom wrote it, so it may hold someone's work; "
            "write to another file, or delete it"
        )


def _is_same_file(source: str | int, output: os.stat_result) -> bool:
    """Comparing the files, and not their names, sees through symbolic and hard links."""
    try:
        return os.path.samestat(os.stat(source), output)  # noqa: PTH116
    except OSError:
        return False


def _is_result(path: Path) -> bool:
    from termloom.config.options import Options
    from termloom.sources import formats
    from termloom.sources.own_results import HEAD_CHARACTERS, is_result_text
    from termloom.sources.records import OWN_OUTPUT, Content

    with path.open("rb") as file:
        head = file.read(HEAD_CHARACTERS)
    if is_result_text(head.decode(errors="replace")):
        return True
    if head.startswith(b"PAR1"):  # Parquet, as a tagger is
        return b"termloom_tagger" in path.read_bytes()
    if formats.extension(path.name) not in ("csv", "tsv", "xlsx"):
        return False
    # The readers also know a workbook, and a table that a spreadsheet has saved again.
    records = formats.read(Content(path.name, path.read_bytes(), Options()))
    return {record.fault for record in islice(records, 2)} == {OWN_OUTPUT}


def _is_document(output: os.stat_result, sources: list[str]) -> bool:
    from termloom.sources.files import distinct, find_files
    from termloom.sources.locations import is_url

    # Only folders and globs are listed, as a pipe can be read only once.
    folders = [s for s in sources if not is_url(s) and (has_magic(s) or os.path.isdir(s))]  # noqa: PTH112
    return any(
        file.size == output.st_size and _is_same_file(file.location, output)
        for file in distinct(find_files(folders))
    )
