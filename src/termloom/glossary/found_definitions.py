"""How a termbase file marks a definition that nobody has adopted, and how an import knows it."""

from xxhash import xxh32_hexdigest

from termloom.glossary import tidy

# The source of such a definition starts with these words.
FOUND_IN_TEXT = "Found in the text: "
_ID_PREFIX = "found-"


def found_id(entry_id: str, text: str) -> str:
    """The definition's XML id. Its checksum shows whether someone has since rewritten the text."""
    return f"{_ID_PREFIX}{entry_id}-{_checksum(text)}"


def is_unadopted(text: str, source: str, xml_id: str) -> bool:
    """Another tool may drop the id, and then the source alone decides."""
    rewritten = xml_id.startswith(_ID_PREFIX) and not xml_id.endswith(_checksum(text))
    return source.startswith(FOUND_IN_TEXT) and not rewritten


def _checksum(text: str) -> str:
    return xxh32_hexdigest(tidy(text).encode())
