"""Each job of a user, through each interface that offers it, on a manual and its translation.

A library call is compared with a plain call of `extract`, and all else with the plain command.
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit
from zipfile import ZipFile

import httpx

import termloom
from benchmarks.concordance import ALLOWING_FINDINGS, write_glossary
from benchmarks.dag import add_corpus, new_platform
from benchmarks.harness import measure, print_table
from termloom.services.accounts import ADMIN
from termloom.services.refreshes import Refresh

INTERFACES = ["Command", "Call", "DAG task", "API"]
TERM, TARGET = "image", "de"
GLOSSARY_ROWS_PER_PAGE = 10


def main(data, sizes=(10, 600)):
    with TemporaryDirectory() as scratch, new_platform() as platform:
        times = partial(_times, data, platform)
        times(Path(scratch) / "warm-up", sizes[0], ["Call", "API"])
        measured = {size: times(Path(scratch) / f"gimp-{size}", size, INTERFACES) for size in sizes}
    print_table(
        ["Job", "Pages", *INTERFACES],
        [
            [job, size, *(_cell(seconds, job, interface) for interface in INTERFACES)]
            for job in measured[sizes[0]]["Command"]
            for size, seconds in measured.items()
        ],
    )


def _times(data, platform, folder, size, interfaces):
    """The seconds by interface and job. The corpus is named after the folder."""
    source, translated = _unpack(data, size, folder)
    glossary = write_glossary(source, folder / "glossary.csv", size * GLOSSARY_ROWS_PER_PAGE)
    bilingual = {"target": TARGET, "target_source": translated}
    lists = {"keywords": ["termhood"], "collocations": ["log_dice"]}
    add_corpus(platform, source, folder.name, **lists, **bilingual)
    tasks = _task_seconds(platform, folder.name)
    seconds = {"API": _api_seconds(platform, folder.name, glossary)}
    # The second refresh finds no change, so it only checks the glossary that was just imported.
    seconds["DAG task"] = {
        "Terms": tasks["score_termhood"],
        "Definitions": tasks["definitions"],
        "Keywords": tasks["keywords_termhood"],
        "Collocations": tasks["collocations"],
        "Translations": tasks["translations"],
        "Concordance": tasks["examples"],
        "Glossary check": _task_seconds(platform, folder.name)["check_glossary"],
    }
    jobs = {
        "Terms": _job("extract", source),
        "Definitions": _job("extract", source, definitions=True),
        "Keywords": _job("keywords", source),
        "Collocations": _job("collocations", source),
        "Translations": _job("extract", source, **bilingual),
        "Concordance": _job("concordance", TERM, source),
        "Glossary check": _job("check", source, glossary=glossary),
        "Glossary import": _job("extract", source, glossary=glossary),
    }
    seconds["Call"] = {name: _timed(call) for name, (_, call) in jobs.items()}
    if "Command" in interfaces:
        commands = {name: arguments for name, (arguments, _) in jobs.items()} | {
            f"Export, {ending}": ["export", folder.name, "--output", folder / f"terms.{ending}"]
            for ending in ("xlsx", "tbx")
        }
        home = {"TERMLOOM_HOME": str(platform.home.path)}
        seconds["Command"] = {
            name: measure([*ALLOWING_FINDINGS, *arguments], environment=home).seconds
            for name, arguments in commands.items()
        }
    return seconds


def _unpack(data, size, folder):
    """A folder for each language, with pages from all over GIMP's manual."""
    for language in ("en", TARGET):
        with ZipFile(data / f"manuals/gimp-{language}/pages.zip") as pages:
            names = sorted(pages.namelist())
            for name in (names[place * len(names) // size] for place in range(size)):
                pages.extract(name, folder / language)
    return folder / "en", folder / TARGET


def _job(command, *arguments, **options):
    """A command's arguments, and the same job as a call."""
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]
    call = partial(getattr(termloom, command), *arguments, **options)
    return [command, *arguments, *flags, "--format=jsonl"], call


def _task_seconds(platform, name):
    run = Refresh.trigger(platform.airflow, name, {})
    *_, tasks = run.follow(lambda: platform.require(*platform.services))
    for task in tasks:
        if task.state == "failed" or task.attempt > 1:
            raise RuntimeError(f"{task.name} failed or was retried: {run.cause(task)}")
    return {task.name: task.seconds for task in tasks}


def _api_seconds(platform, name, glossary):
    def ask(path, upload=None, **query):
        url, method = f"/termloom/api/corpora/{name}/{path}", "POST" if upload else "GET"
        send = partial(client.request, method, url, params=query, content=upload)
        return _timed(lambda: send().raise_for_status())

    with httpx.Client(base_url=platform.airflow.address, timeout=300, trust_env=False) as client:
        login = {"username": ADMIN, "password": platform.airflow.password()}
        token = client.post("/auth/token", json=login).json()["access_token"]
        client.headers["Authorization"] = f"Bearer {token}"
        return {
            "Terms": ask("terms"),
            "Definitions": ask("term", key=TERM),
            "Keywords": ask("keywords"),
            "Collocations": ask("collocations", word=TERM),
            "Translations": ask("terms", inconsistent=True),
            "Concordance": ask("concordance", q=TERM),
            "Glossary import": ask("review/import", glossary.read_bytes(), filename=glossary.name),
            "Export, xlsx": ask("export", format="xlsx"),
            "Export, tbx": ask("export", format="tbx"),
        }


def _timed(call):
    return timeit(call, "gc.enable()", number=1)


def _cell(seconds, job, interface):
    if (own := seconds[interface].get(job)) is None:
        return ""
    baseline = seconds["Call" if interface == "Call" else "Command"]["Terms"]
    return f"{own:.2f} s ({own / baseline:.2f}×)"
