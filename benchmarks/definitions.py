"""Found definitions against those marked in textbooks, and against the articles of two laws."""

import json
import re
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import termloom
from benchmarks.harness import print_table

# Each law's language, the heading of its list of definitions, and how an item of that starts.
LAWS = {
    "bdsg.md": ("de", "#### § 46 ", r"\n\d+\. +„(.*?)“"),
    "rgpd-fr.md": ("fr", "### Article 4 ", r"\n\d+\) «(.*?)»"),
}


def words(text):
    return tuple(re.findall(r"\w+", text.lower()))


def first_definitions(source, language):
    """For each row that has a definition: its spellings and the best one, all as words."""
    with warnings.catch_warnings(action="ignore"):
        rows = termloom.extract(source, language=language, definitions=True).to_dicts()
    return [
        (set(map(words, row["variants"] + row["acronyms"])), words(row["definitions"][0]["text"]))
        for row in rows
        if row["definitions"]
    ]


def word_f1(one, other):
    return 2 * (Counter(one) & Counter(other)).total() / (len(one) + len(other))


def scored(folder):
    gold = defaultdict(list)
    for line in (folder / "definitions.jsonl").read_text("utf-8").splitlines():
        marked = json.loads(line)
        gold[words(marked["term"])].append(words(marked["definition"]))
    offered = first_definitions(folder / "texts", "en")
    right = [
        forms & gold.keys()
        for forms, text in offered
        if any(word_f1(text, other) >= 0.5 for form in forms for other in gold.get(form, ()))
    ]
    precision, recall = len(right) / len(offered), len(set().union(*right)) / len(gold)
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": precision, "recall": recall, "f1": f1}


def whole_in_laws(data):
    """For each law, the share of its listed terms whose definition runs to its item's end."""
    shares = {}
    for name, (language, heading, start) in LAWS.items():
        path = Path(data) / "law" / name
        article = re.split(r"\n(?:#|---)", path.read_text("utf-8").partition(heading)[2])[0]
        _, *parts = re.split(start, article)
        found = {form: text for forms, text in first_definitions(path, language) for form in forms}
        whole = []
        for term, item in zip(map(words, parts[::2]), map(words, parts[1::2]), strict=True):
            # A few words may qualify the term before its definition starts.
            text = found.get(term, ())
            whole.append(0 < len(text) >= len(item) - 5 and item[-len(text) :] == text)
        shares[name] = mean(whole)
    return shares


def main(data):
    folders = sorted((Path(data) / "definitions").iterdir())
    results = {folder.name.capitalize(): scored(folder) for folder in folders}
    names = ("precision", "recall", "f1")
    results["Mean"] = {name: mean(each[name] for each in results.values()) for name in names}
    print_table(
        ["Definitions in textbooks", "Precision", "Recall", "F1"],
        [[subject, *(f"{each[name]:.3f}" for name in names)] for subject, each in results.items()],
    )
    print_table(
        ["Definitions in laws", "Terms with their whole definition"],
        [[f"`{name}`", f"{share:.0%}"] for name, share in whole_in_laws(data).items()],
    )
