"""`extract --target`: its quality, its speed beside eflomal, and its growth with the corpus."""

import json
import random
import re
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.harness import TERMLOOM, measure, peer, print_table

SETS = {"medical-de": "de", "covid-fr": "fr", "covid-zh": "zh"}
TIMED = "covid-fr"
DOCUMENT_SENTENCES = 100
DROPPED_SHARE = 1 / 20
SIZES = (50_000, 500_000)


def command(source, target, *more):
    options = ["--target", target, "--top", "all", "--format", "jsonl"]
    return [*TERMLOOM, "extract", source, *options, *more]


def lines(path):
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def fold(text):
    return " ".join(text.lower().replace("’", "'").split())


def spellings(row):
    return {fold(form) for form in row["variants"] + row["acronyms"]}


def figures(output, gold_file):
    """The shares of the gold terms that docs/translations.md defines."""
    offered = {}
    for row in map(json.loads, output.splitlines()):
        for form in spellings(row):
            offered.setdefault(form, [spellings(found) for found in row["translations"]])
    gold = {fold(term): set(map(fold, right)) for term, *right in lines(gold_file)}
    hits = [[bool(found & gold[term]) for found in offered.get(term, [])] for term in gold]
    first = sum(any(hit[:1]) for hit in hits)
    shares = [
        first / len(gold),
        sum(any(hit[:3]) for hit in hits) / len(gold),
        first / sum(map(bool, hits)),
        sum(term in offered for term in gold) / len(gold),
    ]
    return [f"{len(gold):,}", *(f"{share:.3f}" for share in shares)]


def save_as_documents(units, folder, target):
    """Run each side's sentences together, and drop some of them from each."""
    pick = random.Random(0)
    for side, language in enumerate(("en", target)):
        (folder / language).mkdir(parents=True)
        for first in range(0, len(units), DOCUMENT_SENTENCES):
            some = units[first : first + DOCUMENT_SENTENCES]
            kept = (unit[side] for unit in some if pick.random() >= DROPPED_SHARE)
            text = ("" if language == "zh" else " ").join(kept)
            (folder / language / f"{first}.txt").write_text(text, "utf-8")


def quality(data, scratch):
    rows = []
    for name, target in SETS.items():
        table, gold, folder = data / name / "units.tsv", data / name / "pairs.tsv", scratch / name
        save_as_documents(lines(table)[1:], folder, target)
        inputs = {
            "units": command(table, target),
            "documents": command(folder / "en", target, "--target-source", folder / target),
        }
        rows += [[name, kind, *figures(measure(run).output, gold)] for kind, run in inputs.items()]
    print_table(
        ["Set", "Given as", "Gold terms", "First", "First three", "Precision", "Listed"], rows
    )


def speed(data, scratch):
    table, files = data / TIMED / "units.tsv", [scratch / "source", scratch / "target"]
    units = lines(table)[1:]
    for side, file in enumerate(files):
        tokens = (re.findall(r"\w+(?:-\w+)*|\S", unit[side].lower()) for unit in units)
        file.write_text("".join(" ".join(words) + "\n" for words in tokens), "utf-8")
    ours = measure(command(table, SETS[TIMED]), repeats=5).seconds
    theirs = measure(peer("alignment.py", *files, scratch)).seconds
    row = [f"{len(units):,}", f"{ours:.2f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}×"]
    print_table(["Units", "Termloom, whole command", "eflomal, alignment alone", "Ratio"], [row])


def growth(data, scratch):
    header, *units = lines(data / TIMED / "units.tsv")
    runs = []
    for size in SIZES:
        # Identical units are aligned only once, so each copy ends in a number of its own.
        copies = (
            [f"{side} ({place // len(units)})" for side in unit]
            for place, unit in enumerate(islice(cycle(units), size))
        )
        with (scratch / "units.tsv").open("w", encoding="utf-8") as file:
            file.writelines("\t".join(row) + "\n" for row in (header, *copies))
        runs.append(measure(command(scratch / "units.tsv", SETS[TIMED])))
    rows = [
        [
            f"{size:,}",
            f"{run.seconds:.1f} s",
            f"{run.seconds / runs[0].seconds:.1f}×",
            f"{run.megabytes:,.0f} MB",
        ]
        for size, run in zip(SIZES, runs, strict=True)
    ]
    print_table(["Units", "Time", "Against the first", "Peak memory"], rows)


def main(data):
    for part in (quality, speed, growth):
        with tempfile.TemporaryDirectory() as scratch:
            part(data / "parallel", Path(scratch))
