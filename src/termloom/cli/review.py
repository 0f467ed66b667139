"""`termloom review`."""

from typing import Annotated, Any

from typer import Argument, Option

from termloom.cli.options import given, with_options
from termloom.cli.platform import CollocationsFlag, KeywordsFlag, MetricsFlag, find_endpoints
from termloom.errors import UsageError


@with_options()
def review(
    settings: dict[str, Any],
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH|NAME", help="Files, folders, globs or URLs; or a corpus's name."),
    ] = None,
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="The corpus's name. The folder's unless given."),
    ] = None,
    metric: MetricsFlag = None,
    keywords: KeywordsFlag = None,
    collocations: CollocationsFlag = None,
    replace: Annotated[
        bool, Option("--replace", help="Change a corpus's sources or options, keeping its reviews.")
    ] = False,
    full: Annotated[
        bool, Option("--full", help="Reuse nothing, and accept a corpus that has shrunk.")
    ] = False,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Rank the terms of a folder, and review them in the browser. Run it again to resume."""
    settings |= given(metrics=metric, keywords=keywords, collocations=collocations)
    if not (paths or name) and (settings or replace or full):
        raise UsageError("these options need a corpus; name a folder or a corpus")
    endpoints = find_endpoints("review")
    from termloom.cli.workbench import Workbench

    with Workbench(endpoints) as workbench:
        if paths or name:
            workbench.open_corpus(paths or [], name, settings, replace=replace, full=full)
        workbench.serve(browser=not no_browser)
