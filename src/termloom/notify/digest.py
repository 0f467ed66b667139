"""The digest of a refresh: the terms and the glossary findings that are new since the last one."""

from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlencode

from termloom.glossary.checking.findings import describe
from termloom.notify.message import Message, one_line
from termloom.store import glossary_checks, runs
from termloom.store.changes import read_changes
from termloom.store.mongo import Database, Document, open_corpus
from termloom.store.terms import read_terms

NAMED_TERMS, NAMED_FINDINGS = 10, 5
LONGEST_TERM, LONGEST_FINDING, LONGEST_CAUSE = 60, 120, 400


@dataclass(frozen=True)
class _News:
    headline: str
    lines: list[str]
    page: str
    query: dict[str, str]


def digest_message(uri: str, corpus: str, job_run_id: str, pages: str) -> Message | None:
    """None if the refresh brought no news. `pages` is the address of the Terms page."""
    with open_corpus(uri, corpus) as database:
        run = runs.latest_run(database, dag_run_id=job_run_id)
        if run is None:
            return None
        terms = _new_terms(uri, corpus, run) if run["status"] == "published" else None
        news = [each for each in (terms, _new_findings(database, run["_id"])) if each]
    if not news:
        return None
    return Message(
        "info",
        f"Termloom: {corpus} has {' and '.join(each.headline for each in news)}",
        [line for each in news for line in each.lines],
        [f"{pages}{each.page}?{urlencode({'corpus': corpus} | each.query)}" for each in news],
    )


def _new_terms(uri: str, corpus: str, run: Document) -> _News | None:
    found, query = read_changes(uri, corpus, run["_id"]), {"run": run["_id"]}
    if found["since"] is None:  # every term is new, so give the size and the best ones
        total = run["metrics"][found["metric"]]["rows"]
        best = read_terms(uri, corpus, run_id=run["_id"], limit=NAMED_TERMS).rows
        size = f"{_counted(total, 'term')} from {_counted(run['documents'], 'document')}"
        return _News("its first terms", [f"Published {size}. The best:", *_named(best)], "", query)
    if not (new := found["changes"]["new"]):
        return None
    lines = ["New terms, best first:", *_named(new[:NAMED_TERMS]), *_more(len(new) - NAMED_TERMS)]
    return _News(_counted(len(new), "new term"), lines, "changes", query)


def _named(terms: list[Document]) -> list[str]:
    return [f"• {one_line(row['term'], LONGEST_TERM)}" for row in terms]


def _new_findings(database: Database, run_id: str) -> _News | None:
    # A refresh that found neither the documents nor the glossary changed has made no check.
    check = next(iter(glossary_checks.history(database, 1, _id=run_id)), None)
    if check is None:
        return None
    query = {"check": run_id}
    if check.get("failure"):
        cause = one_line(check["failure"], LONGEST_CAUSE)
        lines = [f"The check against the glossary failed: {cause}"]
        return _News("a failed glossary check", lines, "findings", query)

    earlier = glossary_checks.last_completed(database, before=run_id)
    if all(each["stored"] == each["total"] for each in (check, earlier) if each):
        new = _uses(database, check) - _uses(database, earlier)
        count, faults = new.total(), Counter(fault for fault, _ in new.elements())
        heading = f"New uses that break the glossary, of {check['total']:,} in all:"
    else:  # too many were found to store them all, so only the totals can be compared
        count = check["total"] - (earlier["total"] if earlier else 0)
        faults = Counter({describe(row): row["count"] for row in check["commonest"]})
        heading = f"The commonest of {check['total']:,} uses that break the glossary:"
    if count <= 0:
        return None
    named = faults.most_common(NAMED_FINDINGS)
    lines = [f"• {one_line(fault, LONGEST_FINDING)} ({uses:,}×)" for fault, uses in named]
    lines += _more(sum(faults.values()) - sum(uses for _, uses in named))
    return _News(_counted(count, "new glossary finding"), [heading, *lines], "findings", query)


def _uses(database: Database, check: Document | None) -> Counter[tuple[str, str]]:
    """Count findings by fault and sentence, so that one that has only moved is not new."""
    if not check or not check["stored"]:
        return Counter()
    rows = glossary_checks.read_findings(database, check["id"], 0, check["stored"])
    return Counter((describe(row), row["sentence"]) for row in rows)


def _more(count: int) -> list[str]:
    return [f"and {count:,} more"] if count > 0 else []


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
