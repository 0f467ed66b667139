"""The formatting of a Word document's runs: from its defaults, its styles and the run itself."""

from typing import Any
from xml.etree.ElementTree import Element

from termloom.sources.office.package import attribute
from termloom.sources.office.style_names import roles
from termloom.sources.styled_text import Style

_SWITCHES = {"b": "bold", "i": "italic", "vanish": "hidden"}
_BODY_LEVEL = "9"
_LONGEST_INHERITANCE = 20


class WordStyles:
    def __init__(self, root: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in root.iterfind("style")}
        self._settings: dict[str | None, dict[str, Any]] = {}
        self._base = Style(**_run_settings(root.find("docDefaults/rPrDefault/rPr")))
        defaults = (
            name
            for name, style in self._styles.items()
            if attribute(style, "type") == "paragraph" and attribute(style, "default") == "1"
        )
        self._default = next(defaults, None)

    def of_paragraph(self, properties: Element | None) -> Style:
        name = value(properties, "pStyle") or self._default
        return self._base._replace(**self._named(name) | _paragraph_settings(properties))

    def of_run(self, properties: Element | None, paragraph: Style) -> Style:
        if properties is None:
            return paragraph
        named = self._named(value(properties, "rStyle"))
        return paragraph._replace(**named | _run_settings(properties))

    def _named(self, name: str | None, depth: int = 0) -> dict[str, Any]:
        if name is None or depth > _LONGEST_INHERITANCE:
            return {}
        if name not in self._settings:
            style = self._styles.get(name, Element("style"))
            self._settings[name] = (
                self._named(value(style, "basedOn"), depth + 1)
                | _paragraph_settings(style.find("pPr"))
                | _run_settings(style.find("rPr"))
                # The id is in the language of the author's Word, and the name is not.
                | roles(value(style, "name") or name)
            )
        return self._settings[name]


def value(properties: Element | None, name: str) -> str | None:
    return None if properties is None else attribute(properties.find(name), "val")


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _paragraph_settings(properties: Element | None) -> dict[str, Any]:
    level = value(properties, "outlineLvl")
    return {"heading": level != _BODY_LEVEL} if level else {}


def _run_settings(properties: Element | None) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for setting in () if properties is None else properties:
        if setting.tag in _SWITCHES:
            settings[_SWITCHES[setting.tag]] = is_on(setting)
        elif setting.tag == "vertAlign":
            settings["raised"] = attribute(setting, "val") == "superscript"
        elif setting.tag == "rFonts" and (
            font := attribute(setting, "asciiTheme") or attribute(setting, "ascii")
        ):
            settings["font"] = font
    return settings
