"""`termloom bootcat`."""

import shlex
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from termloom.cli.extract import TABLE_COLUMNS
from termloom.cli.options import given, named_files, with_options
from termloom.cli.output import FormatFlag, Output, OutputFlag
from termloom.cli.platform import refuse_old_data
from termloom.cli.progress_bar import progress_bar
from termloom.cli.running import Running, default_top, say

if TYPE_CHECKING:
    from termloom.bootcat.project import Project
    from termloom.bootcat.settings import Growth

SHARED_FLAGS: dict[str, str | None] = dict.fromkeys(
    ("language", "tagger", "stopwords", "exclude", "reference")
)


def _flag(panel: str, metavar: str | None, text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


_search, _loop, _fetch = (partial(_flag, panel) for panel in ("Searching", "Rounds", "Fetching"))


@with_options(SHARED_FLAGS)
def bootcat(
    name: Annotated[
        str, Argument(metavar="NAME", help="The corpus's name. Give it again to resume.")
    ],
    settings: dict[str, Any],
    seed: Annotated[list[str] | None, _search("TERM", "A seed. May be repeated.")] = None,
    seeds: Annotated[Path | None, _search("FILE", "Seeds, one a line.")] = None,
    everyday: Annotated[
        bool | None, _search(None, "Seed with everyday words, for a reference.", "--everyday")
    ] = None,
    provider: Annotated[str | None, _search("searxng|brave|pubmed", "searxng by default.")] = None,
    search_url: Annotated[str | None, _search("URL", "The SearXNG server.")] = None,
    urls: Annotated[Path | None, _search("FILE", "Fetch these URLs, and search nothing.")] = None,
    rounds: Annotated[int | None, _loop("N", "Stop after this round. 3 by default.")] = None,
    target_words: Annotated[int | None, _loop("N", "Stop once the corpus is this large.")] = None,
    queries: Annotated[int | None, _loop("N", "Queries in a round. 20 by default.")] = None,
    tuple_size: Annotated[int | None, _loop("N", "Seeds in a query. 3 by default.")] = None,
    pages: Annotated[int | None, _loop("N", "Pages from a query. 10 by default.")] = None,
    terms: Annotated[int | None, _loop("N", "Next seeds from each metric. 100 by default.")] = None,
    random_seed: Annotated[int | None, _loop("N", "Decides the queries. 0 by default.")] = None,
    pause: Annotated[
        bool | None, _loop(None, "Stop after each round, to edit seeds.", "--pause/--no-pause")
    ] = None,
    delay: Annotated[
        float | None, _fetch("SECONDS", "Pause between requests to a host. 1 by default.")
    ] = None,
    timeout: Annotated[
        float | None, _fetch("SECONDS", "Time limit of a request. 20 by default.")
    ] = None,
    max_megabytes: Annotated[
        float | None, _fetch("N", "Size limit of a page. 5 by default.")
    ] = None,
    allow_network: Annotated[
        list[str] | None, _fetch("CIDR", "Private addresses to fetch from. May be repeated.")
    ] = None,
    folder: Annotated[
        Path | None, Option(metavar="PATH", help="Where to keep it, if not in TERMLOOM_HOME.")
    ] = None,
    add: Annotated[bool, Option("--add", help="Then add the corpus to the platform.")] = False,
    top: Annotated[str | None, Option(metavar="N|all|auto", help="Terms to print.")] = None,
    format: FormatFlag = None,
    output: OutputFlag = None,
) -> None:
    """Grow a corpus from a few seed words by searching the web, and rank its terms."""
    arguments = dict(locals())
    from termloom.bootcat import named
    from termloom.bootcat.project import Project
    from termloom.bootcat.rounds import settings_for
    from termloom.config.home import Home
    from termloom.methods.terms.options import ExtractOptions
    from termloom.pipeline.extract import extract_terms
    from termloom.sources import read_documents

    home = Home.default()
    project = Project(folder.expanduser().resolve()) if folder else named.named_project(home, name)
    growth = settings_for(project, _given(arguments))
    inputs = [seeds, urls, project.folder, *named_files(growth.term_settings)]
    destination = Output.choose(format, output, inputs)
    options = ExtractOptions.parse({**growth.term_settings, "top": top or default_top(destination)})
    if add:
        named.corpus_file(home, name, project)
        refuse_old_data(name, "choose another name")
    if not _grow(project, growth):
        return

    read = partial(read_documents, [str(project.documents)])
    destination.write(Running().compute(extract_terms, read, options)[1], TABLE_COLUMNS)
    if add:
        say(f"Saved {named.register(home, name, project, growth)}; it is refreshed nightly.")
    say(f"The corpus is in {shlex.quote(str(project.documents))}")


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    """The settings that the user named. A resumed run keeps the others."""
    from termloom.bootcat.settings import Growth
    from termloom.config.corpus import absolute

    named = {name: value for name, value in arguments.items() if name in Growth.model_fields}
    named |= {
        "seeds": [*(arguments["seed"] or []), *_lines(arguments["seeds"])],
        "urls": _lines(arguments["urls"]),
        "allow_networks": arguments["allow_network"],
    }
    if arguments["urls"]:
        named["provider"] = named["provider"] or "urls"
    for name, value in arguments["settings"].items():
        named[name] = value if name == "language" else absolute(value, Path.cwd())
    return given(**named)


def _lines(file: Path | None) -> list[str]:
    from termloom.pipeline.word_lists import read_word_list

    return read_word_list(file).to_list() if file else []


def _grow(project: "Project", growth: "Growth") -> bool:
    """Whether the corpus is grown, and not just paused."""
    from termloom.bootcat import report
    from termloom.bootcat.rounds import grow, prepare

    prepare(project, growth)
    # By running the command again, the user approves the seeds of a paused round.
    project.approve(project.rounds()[-1]["number"])
    with progress_bar():
        for number in grow(project, growth):
            say(report.summary(project, number))
    upcoming = report.next_round(growth, project.rounds())
    if upcoming:
        say(f"Paused. Edit {project.seeds_file(upcoming['number'])}, then run this command again.")
    return not upcoming
