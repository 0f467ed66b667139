"""What a font's name says about the text that is set in it."""

import re
from functools import lru_cache

# The short names are TeX's typewriter fonts.
_MONOSPACED = re.compile(
    r"courier|consol|mono(?!type|ton)|menlo|monaco|typewriter|cascadia|letter ?gothic|nimbusmon"
    r"|(?:source|fira) ?code|fixedsys|cursor|^(?:cm|sf|ec|tx|t1x)(?:sl|i|b|v)?tt",
    re.IGNORECASE,
)
_SYMBOL = re.compile(r"symbol(?: ?mt)?$|standard ?symbols", re.IGNORECASE)
_PICTURES = re.compile(r"wingdings|webdings|dingbats", re.IGNORECASE)

# Office stores a symbol font's characters at this offset, in Unicode's private use area.
PRIVATE_USE = 0xF000
_SYMBOL_CHARACTERS = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz¢£¥¬®°±²³´·¸¹»ÒÓÔâãä",
    "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ′≤∞←→°±″≥×•÷≠≈®©™®©™",
)
# The remaining codes above ASCII are mathematical signs. Any sign ends a phrase, so one serves.
_SYMBOL_CODES = {code: chr(code) if code < 0x80 else "•" for code in range(0x20, 0x100)}
_FROM_SYMBOL = {
    offset + code: _SYMBOL_CHARACTERS.get(code, character)
    for code, character in _SYMBOL_CODES.items()
    for offset in (0, PRIVATE_USE)
}
_FROM_PICTURES = {code: "•" for code in _FROM_SYMBOL if code % PRIVATE_USE != ord(" ")}


@lru_cache(1_000)
def is_monospaced(font: str) -> bool:
    return _MONOSPACED.search(font) is not None


def as_shown(text: str, font: str) -> str:
    """The characters that a reader sees: in the font Symbol, "b" is drawn as "β"."""
    table = _translation(font)
    return text.translate(table) if table else text


@lru_cache(1_000)
def _translation(font: str) -> dict | None:
    if _SYMBOL.match(font):
        return _FROM_SYMBOL
    return _FROM_PICTURES if _PICTURES.search(font) else None
