"""The sizes past which a file is refused. docs/sources.md states them."""

from termloom.sources.records import Content, UnreadableError

MEGABYTE = 1_000_000
FILE_BYTES = 1_000 * MEGABYTE
# Text packs 3 to 10 times. Small archives may pack better, as they can do no harm.
EXPANSION = 100
FREE_EXPANSION_BYTES = 100 * MEGABYTE
ARCHIVE_DEPTH = 4
# Elements or groups inside each other, in a word processor's file or a presentation.
OFFICE_NESTING = 200
# The rectangle around a sheet's values, which past FREE_CELLS may not be nearly all empty.
SHEET_CELLS = 50_000_000
FREE_CELLS = 4_000_000
SPARSENESS = 100


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise UnreadableError(
            f"it is over the limit of {FILE_BYTES // MEGABYTE:,} MB a file; split it"
        )


def allowance(content: Content) -> int:
    """The bytes that an archive may unpack to. Those inside it share them, so nesting adds none."""
    if content.depth >= ARCHIVE_DEPTH:
        raise UnreadableError(f"it is nested in {ARCHIVE_DEPTH} archives; unpack them first")
    if content.allowance is not None:
        return content.allowance
    return max(FREE_EXPANSION_BYTES, EXPANSION * len(content.data))


def check_expansion(unpacked: int, allowed: int, remedy: str = "unpack it yourself") -> None:
    if unpacked > allowed:
        raise UnreadableError(
            f"it unpacks to over {EXPANSION} times its size, which is the limit; "
            f"if you trust it, {remedy}"
        )


def check_nesting(depth: int) -> None:
    if depth > OFFICE_NESTING:
        raise UnreadableError(
            f"its content is nested over {OFFICE_NESTING} deep, which is the limit; save it as text"
        )
