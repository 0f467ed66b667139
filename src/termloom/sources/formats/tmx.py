"""Translation memories (TMX 1.1 to 1.4)."""

from collections.abc import Iterator

from termloom.sources.bilingual.inline_codes import segment_text
from termloom.sources.bilingual.units import Unit, side_code, unit_records
from termloom.sources.elements import XML_LANG, events, start_lines
from termloom.sources.records import Content, Record


def records(text: str, content: Content) -> Iterator[Record]:
    return unit_records(_units(text), content)


def _units(text: str) -> Iterator[Unit]:
    lines, source = start_lines(text, "tu"), ""
    for starts, name, element in events(text):
        if starts and name == "header":
            source = element.get("srclang", "")
        elif not starts and name == "tu":
            namespace = element.tag.removesuffix("tu")
            sides: dict[str, str] = {}
            for side in element.findall(f"{namespace}tuv"):
                code = side_code(side.get(XML_LANG) or side.get("lang"))
                segments = map(segment_text, side.findall(f"{namespace}seg"))
                sides[code] = sides.get(code) or "\n\n".join(segments)
            if (first := side_code(element.get("srclang", source))) in sides:
                sides = {first: sides[first]} | sides
            yield Unit(sides, element.get("tuid"), next(lines, None))
            element.clear()
