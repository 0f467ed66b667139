"""What becomes of an entry when it is decided or joined with another."""

from dataclasses import replace

from termloom.errors import UsageError
from termloom.glossary import MAX_FORMS, TEXT_CHARACTERS, Decision, Entry, Form, Verdict, distinct
from termloom.store.review_log import Change


def joined(first: Entry, second: Entry) -> Entry:
    """Both entries' spellings, decisions and texts."""
    lesser = (replace(f, usage="admitted") if f.usage == "preferred" else f for f in second.forms)
    verdicts = {decision.verdict for decision in first.decisions}

    def both(name: str) -> str:
        one, other = getattr(first, name), getattr(second, name)
        return one if other in one else f"{one}\n{other}".strip()

    forms = distinct([*first.forms, *lesser])
    texts = {form.text for form in forms}
    return replace(
        first,
        forms=forms,
        origin=[form for form in (*first.origin, *second.origin) if form.text not in texts],
        decisions=[*first.decisions, *(d for d in second.decisions if d.verdict not in verdicts)],
        definition=both("definition"),
        note=both("note"),
        subject=first.subject or second.subject,
        part_of_speech=first.part_of_speech or second.part_of_speech,
    )


def decided(entry: Entry, verdict: Verdict, change: Change, kept: list[Decision]) -> Entry:
    own = Decision(verdict, change.by, change.at, entry.headword)
    return replace(entry, decisions=kept if verdict == "undecided" else [*kept, own])


def headed(forms: list[Form]) -> list[Form]:
    return [replace(forms[0], usage="preferred"), *forms[1:]]


def checked(entry: Entry) -> Entry:
    if len(entry.forms) > 2 * MAX_FORMS or len(entry.definition + entry.note) > 4 * TEXT_CHARACTERS:
        raise UsageError(f"the entry “{entry.headword}” would be too large; shorten or split it")
    return entry
