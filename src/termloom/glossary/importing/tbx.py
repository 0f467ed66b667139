"""TBX of 2008 or 2019."""

import re
from collections.abc import Iterator
from typing import get_args
from xml.etree.ElementTree import Element

from termloom.glossary import Form, Usage, Verdict, tidy
from termloom.glossary.importing.entries import VERDICT_OF, Imported, checked_entry
from termloom.glossary.tbx import STATUS_NOTE
from termloom.sources.columns import fold
from termloom.sources.elements import events, local_name

_DEPRECATED = re.compile("deprecated|superseded|notrecommended|obsolete|forbidden")


def from_tbx(text: str, language: str, default: Verdict) -> Iterator[Imported]:
    ended = (element for starts, name, element in events(text) if not starts)
    entries = (element for element in ended if local_name(element) in ("conceptEntry", "termEntry"))
    for number, element in enumerate(entries, 1):
        for section in list(element):
            code = section.get("{http://www.w3.org/XML/1998/namespace}lang") or section.get("lang")
            foreign = re.split("[-_]", (code or language).lower())[0] != language
            if language and foreign and local_name(section) in ("langSec", "langSet"):
                element.remove(section)
        terms = [e for e in element.iter() if local_name(e) in ("termSec", "tig", "ntig")]
        forms = [form for form in map(_form, terms) if form.text]
        forms.sort(key=lambda form: get_args(Usage).index(form.usage))
        if not forms:
            continue
        notes = _values(element, "note")
        status = next((note for note in notes if note.startswith(STATUS_NOTE)), "")
        unstated: Verdict = "rejected" if forms[0].usage == "deprecated" else default
        texts = {
            "definition": "\n".join(_values(element, "definition")),
            "note": "\n".join(note for note in notes if note != status),
            "subject": "; ".join(_values(element, "subjectField")),
            "part_of_speech": next(iter(_values(element, "partOfSpeech")), ""),
        }
        forms[0] = Form(forms[0].text, "preferred")
        verdict = VERDICT_OF.get(status.removeprefix(STATUS_NOTE), unstated)
        yield checked_entry(f"entry {number}", forms, texts), verdict
        element.clear()


def _form(section: Element) -> Form:
    names = ("administrativeStatus", "normativeAuthorization", "usageStatus")
    status = fold("".join(value for name in names for value in _values(section, name)))
    usage: Usage = "preferred" if "preferred" in status else "admitted"
    acronym = bool({"acronym", "abbreviation"}.intersection(_values(section, "termType")))
    text = tidy("".join(_values(section, "term")[:1]))
    return Form(text, "deprecated" if _DEPRECATED.search(status) else usage, acronym)


def _values(element: Element, category: str) -> list[str]:
    """A data category's texts, whether it is an element's name (DCT) or its type (DCA)."""
    found = (e for e in element.iter() if category in (local_name(e), e.get("type")))
    return list(dict.fromkeys("".join(e.itertext()).strip() for e in found))
