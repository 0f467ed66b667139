"""A change to what is cached needs a new version, or a refresh would go on using the old rows."""

import json
from hashlib import blake2b

from termloom.config.options import Options
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.word_lists import WordLists
from termloom.pipeline.fingerprint import READING_VERSION, TAGGING_VERSION
from tests.conftest import ROOT
from tests.saved_files import table

EXAMPLES = ROOT / "examples/heat-pumps"
# If a digest has changed, raise its version in pipeline/fingerprint.py, and put both here.
READING = (2, "db4f3ae994db")
TAGGING = (2, "df03be8869b8")


def digest(rows):
    lines = sorted(json.dumps(row) for row in rows.to_dicts())
    return blake2b("".join(lines).encode(), digest_size=6).hexdigest()


def test_the_reading_version_follows_the_readers():
    assert (READING_VERSION, digest(table(EXAMPLES))) == READING


def test_the_tagging_version_follows_the_matcher():
    matcher = Matcher.from_options(Options(context="around"), WordLists())
    assert (TAGGING_VERSION, digest(matcher(table(EXAMPLES / "How it works.txt")))) == TAGGING
