"""The message about a refresh that failed, or that its data checks blocked."""

from collections.abc import Mapping

from termloom.notify.message import Message, one_line
from termloom.pipeline.tasks import CHECK_GLOSSARY

# With these limits a message fits into Discord's 2,000 characters.
LONGEST_CAUSE, LONGEST_TASK_LIST = 900, 200
_BLOCKED = "a data check failed"


def failure_message(corpus: str, failures: Mapping[str, str], link: str) -> Message:
    """`failures` gives each failed task's cause and remedy. The message quotes the first."""
    reason = next(iter(failures.values()), "the run stopped; open it to see why")
    # A check's remedy may be a command, in which NAME stands for the corpus.
    reason = reason.replace(" NAME --", f" {corpus} --")
    lines = [f"Cause: {one_line(reason, LONGEST_CAUSE)}"]
    if list(failures) == [CHECK_GLOSSARY]:
        title = f"Termloom: the glossary check of {corpus} failed"
        return Message("warning", title, [*lines, "The terms are up to date."], [link])
    blocked = reason.startswith(_BLOCKED)
    if failures and not blocked:
        lines.append(f"Failed in: {one_line(', '.join(failures), LONGEST_TASK_LIST)}")
    lines.append("The last good terms, if there are any, stay published.")
    outcome = "was blocked by its data checks" if blocked else "failed"
    return Message("failure", f"Termloom: the refresh of {corpus} {outcome}", lines, [link])
