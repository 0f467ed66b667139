"""Parsing files in parallel."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil, inf

import narwhals as nw
import polars as pl

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.sources import formats, limits
from termloom.sources.files import File, open_fault
from termloom.sources.locations import is_url
from termloom.sources.passages import PARSED, parsed_rows, stacked_rows
from termloom.sources.records import Content, Record, Share, UnreadableError

# Rough seconds of one core.
FILE_SECONDS = 0.00005
TASK_SECONDS = 0.05
SHARE_SECONDS = 0.25
PROCESS_SECONDS = 2.0
TASKS_A_CORE = 4

Task = list[tuple[File, Share]]
Reader = Callable[[Content], Iterator[Record]]
_PAGES = pl.Schema({"file": pl.String, "row": pl.Int64, "page": pl.String})


def parse_files(files: Sequence[File], options: Options, engine: Engine) -> nw.LazyFrame:
    """The PARSED rows of files."""
    seconds = [_seconds(file) for file in files]
    tasks, long_pdfs = _plan(files, seconds, engine.partitions)
    run = partial(engine.map_tasks, processes=sum(seconds) > PROCESS_SECONDS)
    parsed = run(tasks, partial(_parse, options), PARSED)
    if not long_pdfs:
        return parsed
    # Running headers and paragraphs span pages, so a PDF is put together in a second step.
    pages = run(long_pdfs, partial(_pages, options), _PAGES)
    return nw.concat(
        [parsed, engine.map_groups([pages], "file", partial(_assemble, options), PARSED)]
    )


def estimated_characters(files: Sequence[File]) -> float:
    """The characters of plain text that would take as long to parse as these files.

    No format is quicker than plain text, so few files hold more than that. A gzip or Parquet file
    may hold a few times as much.
    """
    if any(is_url(file.location) for file in files):  # a server need not say a file's size
        return inf
    return sum(map(_seconds, files)) * formats.require_format(".txt").rate * limits.MEGABYTE


def _seconds(file: File) -> float:
    format_ = formats.find_format(file.format_name)
    if format_ is None or file.size > limits.FILE_BYTES:
        return FILE_SECONDS
    return FILE_SECONDS + file.size / limits.MEGABYTE / format_.rate


def _plan(
    files: Sequence[File], seconds: Sequence[float], cores: int
) -> tuple[list[Task], list[Task]]:
    """Tasks of about equal work: small files go together, and a large one is shared out.

    The shares of PDFs come apart from the rest.
    """
    total = sum(seconds)
    target = max(TASK_SECONDS, total / (cores * TASKS_A_CORE))
    shares: list[Task] = []
    long_pdfs: list[Task] = []
    tasks: list[Task] = []
    filled = target
    for file, work in zip(files, seconds, strict=True):
        # Each sharer repeats some of the work, so share only what would leave cores idle.
        count = min(round(cores * work / total), ceil(work / SHARE_SECONDS))
        is_pdf = count > 1 and formats.extension(file.format_name) == "pdf"
        if is_pdf or (count > 1 and formats.require_format(file.format_name).shared):
            (long_pdfs if is_pdf else shares).extend(
                [(file, Share(n, count))] for n in range(count)
            )
            continue
        if filled + work > target:
            tasks.append([])
            filled = 0
        tasks[-1].append((file, Share()))
        filled += work
    return shares + tasks, long_pdfs


def _parse(options: Options, task: Task) -> Iterator[pl.DataFrame]:
    records = (
        (file.name, record) for file, share in task for record in _records(file, share, options)
    )
    return parsed_rows(records, options)


def _pages(options: Options, task: Task) -> Iterator[pl.DataFrame]:
    from termloom.sources.formats import pdf

    for file, share in task:
        pages = _records(
            file, share, options, lambda c: formats.catching_faults(pdf.pages(c), "PDF")
        )
        rows = [(file.name, page.row or 0, json.dumps(page)) for page in pages]
        yield pl.DataFrame(rows, _PAGES, orient="row")


def _assemble(options: Options, batch: pl.DataFrame) -> pl.DataFrame:
    from termloom.sources.formats import pdf

    records = (
        (file, record)
        for file, pages in batch.sort("row").group_by("file").agg("page").iter_rows()
        for record in pdf.assemble([Record(*json.loads(page)) for page in pages])
    )
    return stacked_rows(records, options)


def _records(
    file: File, share: Share, options: Options, read: Reader = formats.read
) -> Iterator[Record]:
    try:
        if file.fault:
            raise UnreadableError(file.fault)
        formats.require_format(file.format_name)
        limits.check_size(file.size)
        data = file.read()
        limits.check_size(len(data))
    except UnreadableError as error:
        yield Record(fault=str(error))
    except OSError as error:
        yield Record(fault=open_fault(error))
    else:
        options = options.model_copy(update={"text_column": ()}) if file.fetched else options
        yield from read(Content(file.format_name, data, options, share))
