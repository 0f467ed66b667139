"""Writing rows as a table for people, or as a file for programs and spreadsheets."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from glob import has_magic
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Annotated, Self

from typer import Option

from termloom.errors import UsageError

if TYPE_CHECKING:
    import polars as pl

FORMATS = ("table", "csv", "tsv", "jsonl", "xlsx")
GLOSSARY_FORMATS = (*FORMATS, "tbx", "martif", "skos")

FormatFlag = Annotated[
    str | None,
    Option("--format", metavar="|".join(FORMATS), help="By the output's ending, else table."),
]
GlossaryFormatFlag = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help=f"{', '.join(GLOSSARY_FORMATS)}. By the output's ending, else table.",
    ),
]
OutputFlag = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to the screen.")
]


@dataclass(frozen=True)
class Output:
    format: str
    path: Path | None

    @classmethod
    def choose(
        cls,
        format: str | None,
        path: Path | None,
        inputs: Sequence[str] = (),
        formats: Sequence[str] = FORMATS,
    ) -> Self:
        """Checked before the work, so that a slip does not cost its result."""
        ending = path.suffix[1:].lower() if path else ""
        ending = "skos" if ending == "ttl" else ending
        if format is None and ending not in (*formats, "", "txt"):
            raise UsageError(f"cannot tell the format of {path}; add --format {'|'.join(formats)}")
        format = (format or (ending if ending in formats else "table")).lower()
        if format not in formats:
            raise UsageError(f"unknown format {format!r}; choose from {', '.join(formats)}")
        if format == "xlsx" and path is None:
            raise UsageError("xlsx needs a file; add --output FILE.xlsx")
        if ending == "xlsx" and format != "xlsx":
            raise UsageError(f"Excel cannot open {format} named {path}; leave out --format")
        if path:
            check_writable(path, inputs)
            check_no_document(path, inputs)
        return cls(format, path)

    def write(self, rows: "pl.DataFrame", table_columns: Sequence[str] | None = None) -> None:
        from termloom.glossary import row_formats

        if self.format == "table":
            rows = rows.select(table_columns or rows.columns)
        with self.opened() as file:
            row_formats.write_rows(rows, self.format, file)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """A file that can be rewound. A failure half-way costs no earlier file of that name."""
        with TemporaryFile() as draft:
            yield draft
            draft.seek(0)
            with self.path.open("wb") if self.path else nullcontext(sys.stdout.buffer) as file:
                copyfileobj(draft, file)
                file.flush()


def check_writable(path: Path, inputs: Sequence[str]) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"cannot write {path}; name a file in a folder that exists")
    if path.resolve() in {Path(source).resolve() for source in inputs}:
        raise UsageError(f"{path} is an input; choose another --output")


def check_no_document(path: Path, inputs: Sequence[str]) -> None:
    """Of the files that a folder or glob takes in, only an earlier result may be replaced."""
    if not inputs or not path.is_file():
        return
    from termloom.config.options import Options
    from termloom.sources import formats
    from termloom.sources.files import distinct, find_files
    from termloom.sources.locations import is_url
    from termloom.sources.records import OWN_OUTPUT, Content

    # A pipe can be read only once.
    folders = [s for s in inputs if (has_magic(s) and not is_url(s)) or Path(s).is_dir()]
    target = str(path.resolve())
    for file in distinct(find_files(folders)):
        if file.location == target and file.size and formats.find_format(file.name):
            first = next(formats.read(Content(file.name, file.read(), Options())), None)
            if first and first.fault != OWN_OUTPUT:
                raise UsageError(f"{path} is an input; write to a file outside the corpus")
