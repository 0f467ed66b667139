import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.config.options import Options
from termloom.sources import formats
from termloom.sources.markup import without_markers
from termloom.sources.records import Content
from tests.saved_files import save, table, texts


def srt(cues, pause=0):
    def time(seconds):
        return f"00:{seconds // 60:02}:{seconds % 60:02},000"

    return "".join(
        f"{n + 1}\n{time(n * (pause + 2))} --> {time(n * (pause + 2) + 2)}\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


def spoken(content):
    (record,) = formats.read(Content("a.srt", content.encode(), Options()))
    return without_markers(record.text)


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (["Hoist the\nmain", "<i>sail</i> now."], "Hoist the main sail now."),
        (["Hoist the main...", "...sail."], "Hoist the main sail."),
        (["- Mind the boom\n- Which boom"], "Mind the boom\n\nWhich boom"),
        (["{\\an8}[wind howls]\nSKIPPER: Reef", "♪", "(sighs)", "it."], "Reef it."),
        (["Deck Hand: Ready", "Deck Hand: about.", "Note: duck."], "Ready about. Note: duck."),
        (["The year was", "1984"], "The year was 1984"),
        (["升起主", "帆。"], "升起主帆。"),
        (["the", "the main", "the main sail", "sail ties"], "the main sail sail ties"),
    ],
)
def test_cues_are_running_text(cues, text):
    assert spoken(srt(cues)) == text
    assert spoken(srt(cues).replace("\n\n", "\n")) == text


def test_after_a_pause_a_repeat_counts_and_a_capital_starts_a_sentence():
    assert spoken(srt(["Main sail", "Main sail", "up"], pause=4)) == "Main sail\n\nMain sail up"


CAPTIONS = """WEBVTT - a lesson
Kind: captions

STYLE
::cue { color: red }

first
00:00.000 --> 00:02.000 position:0%
\x20
trim<00:00.500><c> the</c><00:01.000><c> jib</c>

NOTE checked by
the reviewer

00:02.000 --> 00:02.010
trim the jib
\x20

last
00:02.010 --> 00:04.000
trim the jib
sheet &amp; <ruby>go<rt>now</rt></ruby>
"""


@pytest.mark.parametrize("name", ["a.vtt", "a.txt", "captions"])
def test_rolling_captions_count_once(tmp_path, name):
    assert texts(save(tmp_path, name, CAPTIONS)) == ["trim the jib sheet & go"]


def test_each_cue_keeps_its_line(tmp_path):
    (lines,) = table(save(tmp_path, "a.srt", srt(["Hoist the", "sail."])))["lines"].to_list()
    assert lines == [{"start": 0, "number": 3}, {"start": 10, "number": 7}]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=12), st.integers(1, 3))
def test_any_cutting_and_rolling_gives_the_same_words(lengths, shown):
    lines = [" ".join(f"w{row}x{n}" for n in range(length)) for row, length in enumerate(lengths)]
    cues = ["\n".join(lines[max(0, end - shown) : end]) for end in range(1, len(lines) + 1)]
    assert spoken(srt(cues)) == " ".join(lines)
