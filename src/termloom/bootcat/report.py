"""How far a corpus has grown, for the command, the DAG and the page."""

from termloom.bootcat.page_filter import KEPT
from termloom.bootcat.project import Project, Row
from termloom.bootcat.settings import Growth


def next_round(growth: Growth, rounds: list[Row]) -> Row | None:
    """The round that is under way or to come; None once the corpus is grown."""
    last, done = rounds[-1], rounds[:-1]
    if last["seeds"] is not None:
        return last
    large = bool(done and growth.target_words and done[-1]["words"] >= growth.target_words)
    # A target that is out of reach ends the run once a round adds nothing.
    stalled = len(done) > 1 and done[-1]["documents"] == done[-2]["documents"]
    stalled &= bool(growth.target_words and not growth.rounds)
    return None if large or stalled or last["number"] > growth.last_round else last


def awaits_review(growth: Growth, upcoming: Row) -> bool:
    return growth.pause and upcoming["seeds"] is None and not upcoming["approved"]


def outcomes(project: Project, number: int) -> dict[str, int]:
    """The number of a round's pages with each outcome, the commonest first."""
    rows = project.rows(
        "SELECT coalesce(outcome, 'waiting') AS kind, count(*) AS pages FROM pages "
        "WHERE round = ? GROUP BY kind ORDER BY pages DESC, kind",
        number,
    )
    return {row["kind"]: row["pages"] for row in rows}


def new_terms(rounds: list[Row], number: int) -> list[Row]:
    earlier = {term["key"] for row in rounds[: number - 1] for term in row["terms"]}
    given = {seed.casefold() for seed in rounds[0]["seeds"]}
    terms = rounds[number - 1]["terms"] or []
    return [t for t in terms if t["key"] not in earlier and t["term"].casefold() not in given]


def losses(counts: dict[str, int]) -> str:
    return ", ".join(
        f"{outcome}: {pages:,}" for outcome, pages in counts.items() if outcome != KEPT
    )


def summary(project: Project, number: int) -> str:
    rounds, counts = project.rounds(), outcomes(project, number)
    row, lost = rounds[number - 1], losses(counts)
    return (
        f"Round {number}: {len(row['seeds']):,} seeds; kept {counts.get(KEPT, 0):,} of "
        f"{sum(counts.values()):,} new pages{f' ({lost})' if lost else ''}; "
        f"{len(new_terms(rounds, number)):,} new terms; "
        f"{row['documents']:,} pages and {row['words']:,} words in all"
    )
