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
    rows = [("", _UNCHANGED), *_branch("", rules, _UNCHANGED, shortest_head)]
    return [(start, *rule) for start, rule in rows]


def _branch(
    ending: str, rules: dict[str, Rule], inherited: Rule, shortest_head: int
) -> Iterator[tuple[str, Rule]]:
    votes = Counter(rule for rule in rules.values() if rule[0] <= len(ending))
    rule = inherited
    if ending.endswith(" "):
        rule = rules[ending]
    elif len(ending) >= shortest_head and f"{ending} " in rules:
        rule = rules[f"{ending} "]
    elif votes and votes.most_common(1)[0][1] >= max(votes[inherited] + 3, len(rules) / 2):
        rule = votes.most_common(1)[0][0]

    if rule != inherited:
        yield ending, rule
    if votes[rule] < len(rules):
        longer: dict[str, dict[str, Rule]] = defaultdict(dict)
        for word, own in rules.items():
            longer[word[: len(ending) + 1]][word] = own
        for start in sorted(longer):
            yield from _branch(start, longer[start], rule, shortest_head)
    if rule != inherited:
        yield ending + _LAST, inherited
