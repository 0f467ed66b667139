"""What the surroundings of one occurrence say about it."""

from enum import IntFlag, auto

import narwhals as nw


class Trait(IntFlag):
    """Stored runs hold these bits, so a new trait goes at the end."""

    ALONE = auto()  # not part of a longer match
    OPENS = auto()  # no noun or adjective comes just before
    ENDS = auto()  # no noun comes just after
    CASED = auto()  # in running text, where a capital would mean something
    NAMED = auto()  # ... and it has one
    COUNTED = auto()  # after a number, as a unit is; or a metric unit in words
    CUT_SHORT = auto()  # ends in an adjective that a preposition continues: "règles relatives"
    CODED = auto()  # holds a code ("x86"), or is a phrase that holds an acronym
    BEFORE_GENITIVE = auto()  # as in "the case of"
    PLURAL_MODIFIER = auto()  # as in "weeks treatment"
    ADJECTIVAL = auto()  # holds no noun
    ACRONYM = auto()  # has the shape of one
    LONG_FORM_MATCHED = auto()  # its long form is a candidate
    CLOSES = auto()  # punctuation, a conjunction or a verb comes just after
    LISTED = auto()  # between commas or brackets
    LABEL = auto()  # a whole sentence or table cell, as in "Note:"
    INDEFINITE = auto()  # after "a" or "each", so it names a kind of thing
    PROPER = auto()  # its last word is tagged as a proper noun, and is no acronym
    IDENTIFIER = auto()  # in inline code, or written as an identifier or a part of a path is
    IN_HEADING = auto()
    HIGHLIGHTED = auto()  # marked as a defined term, or emphasised after an article
    INTRODUCED = auto()  # in quotation marks, or named by a defining sentence
    AFTER_GENITIVE = auto()  # as in "the speed of rotation"
    PARTICIPIAL = auto()  # starts or ends with a participle, as in "specified value"

    @property
    def column(self) -> str:
        return str(self.name).lower()

    def holds(self) -> nw.Expr:
        return nw.col("traits") % (2 * self.value) >= self.value


# The candidates table counts each of these, in a column of its name.
COUNTED_TRAITS = [trait for trait in Trait if trait not in Trait.ACRONYM | Trait.LONG_FORM_MATCHED]
