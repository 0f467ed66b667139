"""The words and marks with which people say whether a term is to be used."""

import re
import unicodedata
from typing import NamedTuple

from termloom.glossary.importing.records import FileStatus, FileUsage


class Mark(NamedTuple):
    status: FileStatus
    usage: FileUsage | None = None


_YES = "yes y true 1 1.0 +1 ✓ ✔ ✅ ☑ 👍 ja oui sí si wahr vrai waar verdadero"
_NO = "no n false 0 0.0 -1 -1.0 ✗ ✘ ✕ ✖ × ❌ ☒ 👎 nein non nee falsch faux onwaar falso"
_WORDS = {
    Mark("accepted"): f"{_YES} accepted accept approved ok keep validated verified confirmed",
    Mark("accepted", "preferred"): "preferred recommended",
    Mark("accepted", "admitted"): "admitted allowed standardized legal regulated",
    Mark("rejected"): f"{_NO} rejected reject notaccepted notapproved",
    Mark("rejected", "deprecated"): (
        "deprecated forbidden obsolete superseded notrecommended donotuse prohibited banned"
    ),
    Mark(
        "undecided"
    ): "undecided conflict pending proposed candidate draft new underreview unconfirmed",
}
_MARKS = {word: mark for mark, words in _WORDS.items() for word in words.split()}
# Under a heading such as "Accepted" an x means yes. Under "Status" it could mean either, so it is
# not among the _MARKS.
_FLAGS = dict.fromkeys([*_YES.split(), "x"], True) | dict.fromkeys(_NO.split(), False)


def read_mark(text: str) -> Mark | None:
    """None for a text that is no known status."""
    return _MARKS.get(_word(text))


def read_flag(text: str) -> bool | None:
    """The answer in a column of yes and no; None for any other text."""
    return _FLAGS.get(_word(text))


def _word(text: str) -> str:
    word = unicodedata.normalize("NFKC", text).casefold().replace("\N{MINUS SIGN}", "-")
    # Signs carry the meaning of "-1" and "ok?", so only what divides words is dropped.
    word = re.sub(r"[\s_\ufe0e\ufe0f]|(?<=[a-z])[.-]", "", word)
    return re.sub(r"(?<=.)term(admnsts)?$", "", word)  # TBX writes "preferredTerm-admn-sts"
