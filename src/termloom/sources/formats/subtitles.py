"""Subtitles (SRT and WebVTT), as one running text: a sentence may span several cues."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from termloom.sources.bibliographic.tagged import with_plain_line_ends
from termloom.sources.decoding import decode
from termloom.sources.markup import at_line
from termloom.sources.records import Content, Record, UnreadableError

# After a longer silence, a capital letter starts a new sentence even with no full stop before it.
PAUSE_SECONDS = 1.5
# A cue that repeats text this soon after the one before keeps it on screen, and is no new speech.
ROLLING_SECONDS = 0.05
_ROLLING_WORDS = 3

_TIME = r"(?:\d+:)?\d+:\d+(?:[.,]\d+)?"
_TIMING = re.compile(rf"^[ \t]*({_TIME})[ \t]*-{{1,2}}>[ \t]*({_TIME}).*", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_VTT_BLOCK = re.compile(r"\s*(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VOICE = re.compile(r"<v[ .][^<>]*>")
# Tags, word timings, readings of Japanese, and the style codes of other subtitle formats.
_MARKUP = re.compile(r"<rt>[^<>]*|</?[A-Za-z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}|\{/?[biu]\}")
_SOUND = re.compile(r"\[[^\[\]]{0,80}\]|^\([^()]{0,80}\)$|\([A-Z]{4,}ING\)|[♪♫]", re.MULTILINE)
_TURN = re.compile(r"(?:[-–—](?![-\d])|>>+|(?:&gt;){2,}) *")
_SPEAKER = re.compile(r"((?:[A-ZÀ-Þ][\w.'’-]*)(?: [A-ZÀ-Þ\d][\w.'’-]*){0,2}): +")
_UNSPACED = re.compile("[\u3001-\u30ff\u4e00-\u9fff\uff01-\uff60]")


class Cue(NamedTuple):
    start: float
    end: float
    line: int  # where its text starts in the file
    lines: list[str]
    voice: str


def read(content: Content) -> Iterator[Record]:
    text = with_plain_line_ends(decode(content))
    cues = list(_cues(text))
    if not cues and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise UnreadableError("it has no cue times, so is not SRT or WebVTT; save it as .txt")
    yield Record(_running_text([cue for cue in cues if cue.lines]))


def _cues(text: str) -> Iterator[Cue]:
    timings = list(_TIMING.finditer(text))
    line, counted = 2, 0
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        line, counted = line + text.count("\n", counted, timing.start()), timing.start()
        body = text[timing.end() : following.start() if following else None]
        blocks = _BLANK_LINE.split(body)
        if following:
            # What stands right above the next cue's times is its number or name.
            blocks = blocks[:-1] or [re.sub(r"\n[ \t]*\d+[ \t]*\n$", "", body)]
        body = "\n".join(b for n, b in enumerate(blocks) if not (n and _VTT_BLOCK.match(b)))
        voices = _VOICE.findall(body)
        body = _VOICE.sub("\n- ", body) if len(voices) > 1 else body
        body = _SOUND.sub("", _MARKUP.sub("", body).replace("\\N", "\n").strip())
        lines = [" ".join(words) for words in map(str.split, body.split("\n")) if words]
        yield Cue(_seconds(timing[1]), _seconds(timing[2]), line, lines, "".join(voices[-1:]))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))


def _running_text(cues: list[Cue]) -> str:
    speakers = _speakers(cues)
    pieces: list[str] = []
    speaker = ""
    for previous, cue in zip([None, *cues], cues, strict=False):
        pause = cue.start - previous.end if previous else 0
        rolls = previous is not None and pause <= ROLLING_SECONDS
        lines = _new_lines(previous.lines, cue.lines) if previous and rolls else cue.lines
        for number, line in enumerate(lines):
            turn = _TURN.match(line)
            line = line[turn.end() :] if turn else line
            voice = cue.voice or speaker
            if (label := _SPEAKER.match(line)) and label[1] in speakers:
                voice, line = label[1], line[label.end() :]
            after_pause = not number and pause > PAUSE_SECONDS and line[:1].isupper()
            if pieces:
                # A dash before a small letter carries a sentence on, as in Nordic subtitles.
                breaks = (turn and not line[:1].islower()) or voice != speaker or after_pause
                pieces[-1], line = _joined(pieces[-1], line, bool(breaks))
            speaker = voice
            pieces += [line] if number else [at_line(cue.line), line]
    return "".join(pieces)


def _speakers(cues: list[Cue]) -> set[str]:
    """Names before a colon at a line's start: in capitals, or else used more than once."""
    labels = (_SPEAKER.match(line.lstrip("-–—> ")) for cue in cues for line in cue.lines)
    uses = Counter(label[1] for label in labels if label)
    return {name for name, count in uses.items() if count > 1 or name.isupper()}


def _new_lines(before: list[str], lines: list[str]) -> list[str]:
    """Rolling captions show the end of the last cue again, and then add to it."""
    shown, now = " ".join(before), " ".join(lines)
    if lines[0].partition(" ")[0] not in shown and not now.startswith(before[-1]):
        return lines
    words = shown.split(" ")
    whole_lines = {" ".join(before[place:]) for place in range(len(before))}
    for place in range(max(0, len(words) - now.count(" ") - 1), len(words)):
        repeated = " ".join(words[place:])
        if now.startswith(repeated) and (
            repeated in whole_lines or len(words) - place >= _ROLLING_WORDS
        ):
            rest = "\n".join(lines)[len(repeated) :]
            if not rest[:1].strip() or _UNSPACED.match(rest):
                return [line.strip() for line in rest.split("\n") if line.strip()]
    return lines


def _joined(before: str, line: str, breaks: bool) -> tuple[str, str]:
    """The two lines, with what parts them added to the first."""
    if breaks:
        return before + "\n\n", line
    # Dots at the end of one cue and the start of the next say that the sentence goes on.
    continued = line.lstrip(".… ")
    if before.endswith(("...", "…", " -")) and (continued != line or line[:1].islower()):
        before, line = before.rstrip(".… -"), continued
    in_word = before.endswith("-") and before[-2:-1].isalpha() and line[:1].islower()
    unspaced = _UNSPACED.match(before[-1:]) and _UNSPACED.match(line)
    return before + ("" if in_word or unspaced else " "), line
