"""Universal POS tags, and their form in a tagged document."""

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
TAG = {name: number for number, name in enumerate(UPOS)}


def tag_letters(word: str, tag: str) -> str:
    """A word's part of a document's `tags`: one letter for each of its characters.

    `tags` is as long as `text`, and has spaces where that has white space. So both can be cut at
    the same offsets, and it does not matter how the tagger split the words.
    """
    return chr(ord("a") + TAG.get(tag, TAG["X"])) * len(word)
