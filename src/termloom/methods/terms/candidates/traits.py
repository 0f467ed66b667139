"""What the surroundings of one occurrence say about it."""

from enum import IntFlag, auto

import narwhals as nw


class Trait(IntFlag):
    ALONE = auto()  # inside no longer match
    OPENS = auto()  # no noun or adjective comes just before
    ENDS = auto()  # no noun comes just after
    CASED = auto()  # in running text, where a capital would mean something
    NAMED = auto()  # ... and it has one
    COUNTED = auto()  # after a number
    BEFORE_PREPOSITION = auto()
    CODED = auto()  # holds an acronym or a code
    AMID_PREPOSITIONS = auto()  # as in "in accordance with"
    PLURAL_MODIFIER = auto()  # as in "weeks treatment"
    ADJECTIVAL = auto()  # holds no noun
    ACRONYM = auto()  # has the shape of one
    LONG_FORM_MATCHED = auto()  # its long form is a candidate

    @property
    def column(self) -> str:
        return str(self.name).lower()

    def holds(self) -> nw.Expr:
        return nw.col("traits") % (2 * self.value) >= self.value


# The candidates table counts each of these, in a column of its name.
COUNTED_TRAITS = [trait for trait in Trait if trait < Trait.ACRONYM]
