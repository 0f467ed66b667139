"""A change to what is cached needs a new version, or a refresh would go on using the old rows."""

import json
from hashlib import blake2b

import polars as pl

from termloom.config.options import Options
from termloom.methods.concordance.word_index import words_in
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.contexts import with_example_order
from termloom.methods.word_lists import WordLists
from termloom.pipeline.fingerprint import READING_VERSION, TAGGING_VERSION
from tests.conftest import ROOT
from tests.saved_files import table

EXAMPLES = ROOT / "examples/heat-pumps"
# If a digest has changed, raise its version in pipeline/fingerprint.py, and put both here.
READING = (3, "db4f3ae994db")
TAGGING = (3, "e23cb59b4d57")


def digest(rows):
    lines = sorted(json.dumps(row) for row in rows.to_dicts())
    return blake2b("".join(lines).encode(), digest_size=6).hexdigest()


def test_the_reading_version_follows_the_readers():
    assert (READING_VERSION, digest(table(EXAMPLES))) == READING


def test_the_tagging_version_follows_all_that_a_segment_holds():
    matcher = Matcher.from_options(Options(context="around"), WordLists())
    passages = table(EXAMPLES / "How it works.txt")
    held = [with_example_order(matcher(passages)), words_in(matcher.language, passages)]
    assert (TAGGING_VERSION, digest(pl.concat(held, how="diagonal"))) == TAGGING
