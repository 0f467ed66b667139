"""`termloom doctor`, `rollback`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from termloom.cli.options import NameArgument
from termloom.cli.platform import corpus_uri, find_endpoints, use_mongodb


def doctor() -> None:
    """Try Java, each connection and the executors, and name the remedy for what fails."""
    endpoints = find_endpoints()
    from termloom.services.doctor import examine

    failed = False
    for found in examine(endpoints):
        print(f"{'ok' if found.ok else 'FAIL':<4} {found.subject:<8} {found.text}", flush=True)
        failed |= not found.ok
    raise Exit(int(failed))


def rollback(name: NameArgument) -> None:
    """Publish a corpus's previous run again, in place of its latest."""
    uri = corpus_uri(name)
    from termloom.store.rollback import roll_back

    withdrawn, published = roll_back(uri, name)
    print(f"Run {published} is published again, in place of {withdrawn}.")
    print("The next refresh reads the sources as they are, so mend them or pause its DAG.")


def backup(file: Annotated[Path, Argument(metavar="FILE", help="A new file to write.")]) -> None:
    """Save every corpus file and review."""
    endpoints = find_endpoints("review")
    from termloom.services.backups import back_up

    saved = back_up(endpoints.platform.home, use_mongodb(endpoints), file)
    for kind, names in (("Corpus files", saved.files), ("Reviews", saved.reviews)):
        print(f"{kind} saved: {', '.join(names) or 'none'}")


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A file that `backup` wrote.")],
    replace: Annotated[
        bool, Option("--replace", help="Also undo changes made since the backup.")
    ] = False,
) -> None:
    """Bring back the corpus files and reviews that are missing."""
    endpoints = find_endpoints("review")
    from termloom.services import backups

    home, uri = endpoints.platform.home, use_mongodb(endpoints)
    for line in backups.restore(home, uri, file, replace=replace):
        print(line)
