"""What the text and the markup around an occurrence say about it."""

import pytest

from termloom.config.options import Options
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.candidates.traits import Trait
from termloom.methods.word_lists import WordLists
from tests.saved_files import table


def traits(tmp_path, html, spelling, language="en"):
    # Other passages come first, so that an offset counted from the wrong one would show.
    (tmp_path / "a.html").write_text("<p>The <code>valve</code> is <em>shut</em> now.</p>")
    (tmp_path / "b.html").write_text(f"<p>Voilà.</p><p>{html}</p>", encoding="utf-8")
    options = Options(language=language)
    found = Matcher.from_options(options, WordLists())(table(tmp_path, language=language))
    return Trait(found.filter(found["spelling"] == spelling)["traits"].item())


@pytest.mark.parametrize(
    ("trait", "spelling", "with_it", "without"),
    [
        ("IN_HEADING", "heat pump", "<h2>Fitting a heat pump</h2>", "We fit a heat pump."),
        ("IN_HEADING", "pump", "<h2>The pump</h2>", "<h2>The heat pump</h2>"),
        ("HIGHLIGHTED", "pump", "See the <dfn>pump</dfn>.", "See the <dfn>heat pump</dfn>."),
        ("HIGHLIGHTED", "heat pump", "Use a <i>heat pump</i>.", "Press <b>heat pump</b> now."),
        ("INTRODUCED", "heat pump", "It is known as a heat pump.", "It works as a heat pump."),
        ("INTRODUCED", "heat pump", "A heat pump is a device.", "A heat pump is quiet."),
        ("INTRODUCED", "heat pump", "See the “heat pump” here.", "See “a heat pump” here."),
        ("IDENTIFIER", "pump", "Set the <code>pump</code>.", "Set <code>x</code> on the pump."),
        ("IDENTIFIER", "pump", "Look in /etc/pump for it.", "Look at the motor/pump for it."),
        ("IDENTIFIER", "pump", "Give the --pump option.", "Give it a tap - pump and all."),
        ("IDENTIFIER", "pump", "Call the pump() first.", "Start the pump (1) first."),
        ("COUNTED", "litres", "It holds 20 litres.", "It is measured in litres."),
        ("INDEFINITE", "pump", "We saw a pump.", "We saw a pump house."),
        ("LABEL", "Warning", "Warning: it is hot.", "Warning is given."),
        ("LISTED", "pumps", "We saw fans, pumps, and pipes.", "We saw fans, pumps and pipes."),
        ("CLOSES", "pump", "The pump is hot.", "The pump in it is hot."),
        ("BEFORE_GENITIVE", "size", "See the size of it.", "See the size on it."),
        ("AFTER_GENITIVE", "heat", "It is a source of heat.", "It is used for heat."),
    ],
)
def test_a_trait_and_its_near_miss(tmp_path, trait, spelling, with_it, without):
    assert Trait[trait] in traits(tmp_path, with_it, spelling)
    assert Trait[trait] not in traits(tmp_path, without, spelling)


@pytest.mark.parametrize("word", ["max_size", "os.path", "getValue"])
def test_an_identifier_is_known_without_markup(tmp_path, word):
    assert Trait.IDENTIFIER in traits(tmp_path, f"We read the {word} of it.", word)


@pytest.mark.parametrize("word", ["milliseconds", "megabyte", "kilometres", "microscope"])
def test_a_metric_unit_is_known_without_a_number(tmp_path, word):
    found = traits(tmp_path, f"It is given in the {word}.", word)
    assert (Trait.COUNTED in found) == (word != "microscope")


def test_an_acronym_is_no_code_or_name(tmp_path):
    flaws = Trait.CODED | Trait.PROPER | Trait.IDENTIFIER
    assert not flaws & traits(tmp_path, "We save it as a PNG.", "PNG")
    assert Trait.CODED in traits(tmp_path, "We save it on the x86.", "x86")


def test_an_adjective_that_a_preposition_continues_cuts_its_phrase_short(tmp_path):
    text = "Les règles relatives à la protection sont des règles nationales."
    assert Trait.CUT_SHORT in traits(tmp_path, text, "règles relatives", "fr")
    assert Trait.CUT_SHORT not in traits(tmp_path, text, "règles nationales", "fr")
