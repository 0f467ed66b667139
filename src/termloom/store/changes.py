"""What changed between two runs, among the top terms of either."""

from math import sqrt
from typing import Literal, get_args

from termloom.errors import UsageError
from termloom.store import details, runs, terms
from termloom.store.mongo import Database, Document, only, open_corpus
from termloom.text.keys import concept

Kind = Literal["new", "rising", "falling", "vanished"]
DEPTH = 2_000
# If a term's count did not drop, its rate must drop by this many standard deviations to be a fall.
SURE_FALL = 2.0
_FIELDS = only(["rank", "term", "key", "frequency"])


def read_changes(
    uri: str,
    corpus_name: str,
    run_id: str | None = None,
    since: str | None = None,
    metric: str | None = None,
    depth: int = DEPTH,
) -> Document:
    """Compare the run `since` with a later one: by default, the last two that were published.

    In the result, `since` is None if there is no earlier run.
    """

    def read(run: Document) -> Document:
        if since and since >= run["_id"]:
            raise UsageError("since must name an earlier run than the one it is compared with")
        name, kept = terms.chosen_metric(run, metric), details.kept_runs(database)
        older = (r["_id"] for r in kept if r["_id"] < run["_id"] and not r.get("withdrawn"))
        before = since or max(older, default=None)
        changes: dict[Kind, list[Document]] = {kind: [] for kind in get_args(Kind)}
        if before:
            changes = terms.from_one_run(
                database, before, lambda earlier: _compare(database, earlier, run, name, depth)
            )
        asked = {"run_id": run["_id"], "since": before, "metric": name, "depth": depth}
        return asked | {"runs": kept, "metrics": list(run["metrics"]), "changes": changes}

    with open_corpus(uri, corpus_name) as database:
        return terms.from_one_run(database, run_id, read)


def _compare(
    database: Database, earlier: Document, later: Document, metric: str, depth: int
) -> dict[Kind, list[Document]]:
    """Rows with the `frequencies` and `ranks` of both runs, the most notable first."""
    pair = earlier, later
    sides = [_top(database, run, metric, depth) for run in pair]
    names = list(dict.fromkeys([*sides[1], *sides[0]]))
    for run, side in zip(pair, sides, strict=True):
        others = details.candidates(database, run["_id"], set(names) - side.keys())
        keys = [row["key"] for row in others.values()]
        ranked = (
            details.ranked(database, run["_id"], metric, keys, ["rank"])
            if metric in run["metrics"]
            else {}
        )
        side |= {name: row | ranked.get(row["key"], {}) for name, row in others.items()}

    found: dict[Kind, list[Document]] = {kind: [] for kind in get_args(Kind)}
    share = later["words"] / (earlier["words"] + later["words"])
    # A rarer term is hidden by one of the runs, so its absence there says nothing.
    floor = max(run["min_frequency"] for run in pair)
    for name in names:
        old, new = (side.get(name, {}) for side in sides)
        before, after = old.get("frequency", 0), new.get("frequency", 0)
        if max(before, after) < floor:
            continue
        both = before + after
        shift = (after - both * share) / sqrt(both * share * (1 - share))
        if kind := _kind(before, after, shift):
            found[kind].append(
                {
                    "term": (new or old)["term"],
                    "key": (new or old)["key"],
                    "frequencies": [before, after],
                    "ranks": [old.get("rank"), new.get("rank")],
                    "shift": shift,
                }
            )
    found["rising"].sort(key=lambda row: -row["shift"])
    found["falling"].sort(key=lambda row: row["shift"])
    return found


def _kind(before: int, after: int, shift: float) -> Kind | None:
    if not before or not after:
        return "new" if after else "vanished"
    if shift > 0:
        return "rising" if after > before else None
    return "falling" if after < before or shift < -SURE_FALL else None


def _top(database: Database, run: Document, metric: str, depth: int) -> Document:
    if metric not in run["metrics"]:
        return {}
    rows = terms.page(runs.collection(database, run["_id"], metric), 0, depth, _FIELDS)
    return {concept(row["key"]): row for row in rows}
