"""The forms of a phrase that its key does not cover: those of verbs, and of some adjectives.

The rules give too many forms, which does no harm: a form that does not exist is never found.
"""

import re

_ENGLISH_IRREGULAR = """
    arise arose arisen, become became, begin began begun, bend bent, bind bound, blow blew blown,
    break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen,
    come came, deal dealt, do does did done, draw drew drawn, drive drove driven, fall fell fallen,
    feed fed, find found, fly flew flown, freeze froze frozen, get got gotten, give gave given,
    go goes went gone, grow grew grown, hang hung, have has had, hide hid hidden, hold held,
    keep kept, know knew known, lay laid, lead led, leave left, lose lost, make made, mean meant,
    meet met, pay paid, rise rose risen, run ran, say said, see saw seen, seek sought, sell sold,
    send sent, show shown, speak spoke spoken, spend spent, stand stood, take took taken,
    tell told, think thought, throw threw thrown, undergo underwent undergone, wear wore worn,
    write wrote written, be am is are was were been being
"""
_IRREGULAR = {verb: forms for verb, *forms in map(str.split, _ENGLISH_IRREGULAR.split(","))}
_FRENCH_ENDINGS = "ons ez ent ais ait ions iez aient ant"
_FRENCH_FUTURE = "a ai ons ez ont ait aient"
_SPANISH_ENDINGS = "o e es en a as an ido ida idos idas iendo ía ían ió ieron"
_SPANISH_FUTURE = "á án emos ía ían se"


def _after(prefix: str, endings: str) -> str:
    return " ".join(prefix + ending for ending in endings.split())


# For each language, a regex for the end of a dictionary form, and what may replace it.
_RULES = {
    "en": [
        ("(?<=..[^e])e", "es ed ing"),
        ("(?<=[^aeiou])y", "ies ied ying"),
        (r"(?<=[^aeiou][aeiou])([bdglmnprt])", r"\1s \1\1ed \1\1ing"),
        (r"(?<=[aeiou][^aeiou][aeiou])([lmnprt])", r"\1ed \1ing"),
        (r"(?<=[aeiou][^aeiou]{2}[aeiou])([lmnprt])", r"\1ed \1ing"),
        (r"((?:[aeiou]{2}|[^aeiou])[^aeiouy]|[aeiou][wxy])", r"\1s \1es \1ed \1ing"),
    ],
    "fr": [
        ("er", f"e es é ée és ées {_FRENCH_ENDINGS} {_after('er', _FRENCH_FUTURE)}"),
        ("ir", f"i ie is ies it {_after('iss', _FRENCH_ENDINGS)} {_after('ir', _FRENCH_FUTURE)}"),
        ("dre", f"d ds du due dus {_after('d', _FRENCH_ENDINGS)} {_after('dr', _FRENCH_FUTURE)}"),
    ],
    "es": [
        ("ar", "o a as amos an e es emos en ado ada ados adas ando aba aban ó aron"),
        ("([ei])r", rf"{_SPANISH_ENDINGS} \1mos"),
        ("([aei]r)", _after(r"\1", _SPANISH_FUTURE)),
    ],
    "de": [
        ("(?<=...)(?:en|(?<=e[lr])n)", "e st t te ten est et ete eten end"),
        ("^(an|auf|aus|ab|ein|mit|vor|zu|)(.{3,}?)e?n", r"\1ge\2t \1ge\2et \1zu\2en"),
    ],
    "nl": [
        ("(.{3,})en", r"\1 \1t \1de \1den \1te \1ten \1d ge\1d ge\1t"),
        (r"(.+)(.)\2en", r"\1\2 \1\2t \1\2de \1\2den \1\2te \1\2ten \1\2d ge\1\2d ge\1\2t"),
        (
            "(.*[^aeiou])([aeou])([^aeiou])en",
            _after(r"\1\2\2", r"\3 \3t \3de \3den \3te \3ten \3d") + r" ge\1\2\2\3d ge\1\2\2\3t",
        ),
    ],
    # The stems that endings are added to. An ending is a token of its own.
    "ja": [
        ("う", "わ い っ え"),
        ("く", "か き い け"),
        ("ぐ", "が ぎ い げ"),
        ("す", "さ し せ"),
        ("つ", "た ち っ て"),
        ("ぶ", "ば び ん べ"),
        ("む", "ま み ん め"),
        ("する", "し さ すれ"),
        ("(.)る", r"\1 \1ら \1り \1っ \1れ"),
    ],
}
# In these languages a phrase's dictionary form ends with its verb. In the others it starts with it.
_VERB_LAST = ("de", "nl", "ja")


def declined(phrase: str, language: str) -> list[str]:
    """A German phrase with each ending of its first adjective.

    Keys keep an ending if the word is also a noun, as in "das unbefugte Lesen".
    """
    found = re.match(r"(\w{3,}?)e[mnrs]?( .+)", phrase) if language == "de" else None
    if not found or not found[1].islower():
        return []
    return [found[1] + ending + found[2] for ending in ("e", "em", "en", "er", "es")]


def conjugated(phrase: str, language: str) -> list[str]:
    """The phrase with its verb in other forms: "carried out" for "carry out"."""
    words = phrase.split()
    if not words:
        return []
    place = len(words) - 1 if language in _VERB_LAST else 0
    verb = words[place]
    forms = list(_IRREGULAR.get(verb, ())) if language == "en" else []
    for ending, replacements in _RULES.get(language, ()):
        if found := re.search(f"(?:{ending})$", verb):
            forms += (verb[: found.start()] + found.expand(new) for new in replacements.split())
    return [" ".join([*words[:place], form, *words[place + 1 :]]) for form in dict.fromkeys(forms)]
