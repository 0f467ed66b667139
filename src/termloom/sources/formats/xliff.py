"""XLIFF 1.2 and 2, and the dialects of Trados (SDLXLIFF), memoQ (MQXLIFF) and Phrase (MXLIFF)."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from termloom.sources.bilingual.inline_codes import attribute, segment_text
from termloom.sources.bilingual.units import Unit, side_code, unit_records
from termloom.sources.elements import XML_LANG, events, start_lines
from termloom.sources.records import Content, Record

# The states of a segment that nobody has confirmed: XLIFF's own, memoQ's and Trados's.
_UNTRANSLATED = ("new", "initial", "needs-translation", "NotStarted")
_DRAFT = (
    *_UNTRANSLATED,
    *("needs-", "fuzzy-match", "mt-suggestion"),
    *("PreTranslated", "PartiallyEdited", "Edited", "AssembledFromFragments", "MachineTranslated"),
    *("Draft", "Rejected"),
)


class Segment(NamedTuple):
    source: Element | None
    target: Element | None
    id: str | None
    state: str


def records(text: str, content: Content) -> Iterator[Record]:
    return unit_records(_units(text), content)


def _units(text: str) -> Iterator[Unit]:
    lines = start_lines(text, "trans-unit|unit")
    source = target = None
    translatable = [True]  # for each open file and group, as their units inherit it
    for starts, name, element in events(text):
        if starts and name in ("xliff", "file"):
            source = element.get("source-language") or element.get("srcLang") or source
            target = element.get("target-language") or element.get("trgLang") or target
        if name in ("file", "group"):
            if starts:
                translatable.append(_is_translatable(element, translatable[-1]))
            else:
                translatable.pop()
        elif not starts and name in ("trans-unit", "unit"):
            line = next(lines, None)
            if _is_translatable(element, translatable[-1]):
                for segment in _segments_2(element) if name == "unit" else _segments_1(element):
                    yield Unit(
                        _sides(segment, source, target),
                        "#".join(filter(None, [element.get("id"), segment.id])) or None,
                        line,
                        segment.state.startswith(_DRAFT),
                    )
            element.clear()


def _is_translatable(element: Element, inherited: bool) -> bool:
    flag = element.get("translate")
    # memoQ also says "no" of a row that is only locked, whose text is part of the document.
    return inherited if flag is None else flag != "no" or attribute(element, "locked") == "locked"


def _sides(segment: Segment, source: str | None, target: str | None) -> dict[str, str]:
    sides: dict[str, str] = {}
    for side, language in ((segment.source, source), (segment.target, target)):
        if side is not None:
            text = segment_text(side)
            is_copy = segment.state in _UNTRANSLATED and text in sides.values()
            sides.setdefault(side_code(side.get(XML_LANG) or language), "" if is_copy else text)
    return sides


def _child(parent: Element, name: str) -> Element | None:
    """The child in its parent's namespace, as tools add elements of the same names in theirs."""
    namespace, brace, _ = parent.tag.rpartition("}")
    return parent.find(namespace + brace + name)


def _segments_2(unit: Element) -> Iterator[Segment]:
    segments = unit.findall(unit.tag.removesuffix("unit") + "segment")
    for number, segment in enumerate(segments, 1):
        name = segment.get("id", str(number)) if len(segments) > 1 else None
        state = segment.get("state", "")
        yield Segment(_child(segment, "source"), _child(segment, "target"), name, state)


def _segments_1(unit: Element) -> Iterator[Segment]:
    """A segmented unit repeats its <source> in <seg-source>, with a mark around each segment."""
    source, target = _child(unit, "source"), _child(unit, "target")
    state = _state(unit, target)
    segmented = _child(unit, "seg-source")
    sources = _marked_segments(segmented)
    targets = _marked_segments(target) if sources else {}
    if not sources or (not targets and target is not None and segment_text(target).strip()):
        yield Segment(segmented if source is None else source, target, None, state)
        return
    states = {seg.get("id"): seg.get("conf") for seg in unit.iterfind("{*}seg-defs/{*}seg")}
    for mid, segment in sources.items():
        # Trados numbers the parts of a split segment "3 a" and "3 b", with the space escaped.
        own = states.get(mid.replace("_x0020_", " ")) or state
        yield Segment(segment, targets.get(mid), mid if len(sources) > 1 else None, own)


def _marked_segments(side: Element | None) -> dict[str, Element]:
    marks = [] if side is None else side.iterfind(".//{*}mrk[@mtype='seg']")
    return {mark.get("mid", str(number)): mark for number, mark in enumerate(marks, 1)}


def _state(unit: Element, target: Element | None) -> str:
    if unit.get("approved") == "yes" or target is None:
        return ""
    if len(unit.attrib) > 1:
        if attribute(unit, "confirmed") == "0":
            return "Draft"
        if status := attribute(unit, "status"):
            return status
    return target.get("state") or target.get("state-qualifier", "")
