"""Scoring a ranked list against a gold list."""

import csv
import json
from collections.abc import Iterable, Iterator

import numpy as np

from termloom.errors import TermloomError


def ranked_forms(text: str) -> Iterator[str]:
    """The forms in the output of `extract`, or in lines that each hold one term's forms."""
    lines = text.splitlines()
    header = lines[0] if lines else ""
    if header.startswith("{"):
        try:
            for row in map(json.loads, filter(str.strip, lines)):
                yield from (row["term"], *row.get("variants", ()), *row.get("acronyms", ()))
        except (ValueError, KeyError, TypeError):
            raise TermloomError("a line of the run is not a JSON row with a term") from None
    elif header.lower().startswith(("rank,term", "rank;term", "rank\tterm")):
        for row in csv.DictReader([header.lower(), *lines[1:]], delimiter=header[4], restval=""):
            yield row["term"]
            for column in ("variants", "acronyms"):
                yield from row.get(column, "").split("; ")
    elif header.split()[:2] == ["rank", "term"] or header.startswith(("<?xml", "@prefix")):
        raise TermloomError("the run is a table or a glossary; run extract with --format jsonl")
    else:
        for line in lines:
            yield from line.split("\t")


def _fold(term: str) -> str:
    return " ".join(term.lower().split())


def evaluate(forms: Iterable[str], gold_terms: Iterable[str]) -> dict[str, float]:
    """Each distinct lower-cased form is one answer, right when the gold list has it exactly."""
    gold = set(map(_fold, gold_terms)) - {""}
    right = np.array([form in gold for form in dict.fromkeys(map(_fold, forms)) if form] or [False])
    found = right.cumsum()
    given = np.arange(1, len(right) + 1)
    f1 = 2 * found / (given + len(gold))
    figures = {
        "p@100": right[:100].sum() / 100,
        "p@500": right[:500].sum() / 500,
        "ap": (found / given)[right].sum() / len(gold),
        "best_f1": f1.max(),
        "f1": f1[-1],
        "recall": found[-1] / len(gold),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}
