"""Squeezing a table of forms into the fewest word endings that reproduce it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile

Rule = tuple[int, str]  # cut so many letters, then add these
_UNCHANGED = (0, "")
_LAST = "\U0010ffff"


def ending_rows(bases: dict[str, str], shortest_head: int) -> list[tuple[str, int, str]]:
    """Rows for `Lexicon.endings`.

    The rule of a word with at least `shortest_head` letters also applies to words that end in it.
    """
    rules = {}
    for word, base in sorted(bases.items()):
        shared = sum(takewhile(bool, map(str.__eq__, word, base)))
        rules[word[::-1] + " "] = (len(word) - shared, base[shared:])
    return _rows(rules, shortest_head, majority=0.5)


def gender_rows(genders: dict[str, str], shortest_head: int) -> list[tuple[str, int, str]]:
    """Rows for `Lexicon.gender_endings`. No gender is better than a wrong one, so an ending has
    one only if nearly all its nouns agree."""
    rules = {word[::-1] + " ": (0, gender) for word, gender in sorted(genders.items())}
    return _rows(rules, shortest_head, majority=0.9)


def _rows(
    rules: dict[str, Rule], shortest_head: int, majority: float
) -> list[tuple[str, int, str]]:
    rows = [("", _UNCHANGED), *_branch("", rules, _UNCHANGED, shortest_head, majority)]
    return [(start, *rule) for start, rule in rows]


def _branch(
    ending: str, rules: dict[str, Rule], inherited: Rule, shortest_head: int, majority: float
) -> Iterator[tuple[str, Rule]]:
    votes = Counter(rule for rule in rules.values() if rule[0] <= len(ending))
    rule = inherited
    if ending.endswith(" "):
        rule = rules[ending]
    elif len(ending) >= shortest_head and f"{ending} " in rules:
        rule = rules[f"{ending} "]
    elif votes and votes.most_common(1)[0][1] >= max(votes[inherited] + 3, majority * len(rules)):
        rule = votes.most_common(1)[0][0]

    if rule != inherited:
        yield ending, rule
    if votes[rule] < len(rules):
        longer: dict[str, dict[str, Rule]] = defaultdict(dict)
        for word, own in rules.items():
            longer[word[: len(ending) + 1]][word] = own
        for start in sorted(longer):
            yield from _branch(start, longer[start], rule, shortest_head, majority)
    if rule != inherited:
        yield ending + _LAST, inherited
