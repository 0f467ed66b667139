"""Generating training text that is rich in terms and rare in treebanks: headings and compounds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from dictionaries import irregular_pasts, wordnet, zipfs

from termloom.text.languages import Language
from termloom.text.training import Sentence

_LETTERS = {
    "NOUN": "N",
    "PROPN": "P",
    "ADJ": "A",
    "DET": "D",
    "ADP": "I",
    "CCONJ": "C",
    "VERB": "V",
}
_PHRASE = {"fr": "NA*", "es": "NA*", "nl": "A*N", "de": "A*N", "en": "(?:(?<=D)V)?[AN]*N"}


def headings(sentences: list[Sentence], language: Language, share: float) -> Iterator[Sentence]:
    """Noun phrases on their own, and in English also in Title Case."""
    random, english = Random(0), language.code == "en"
    phrase = _PHRASE[language.code]
    chain = re.compile(f"{phrase}(?:[IC]D?{phrase}){{0,2}}")
    for sentence in random.sample(sentences, int(share * len(sentences))):
        letters = "".join(_LETTERS.get(tag, "-") for _, tag in sentence)
        for match in [*re.finditer(phrase, letters), *chain.finditer(letters)]:
            heading = sentence[match.start() : match.end()]
            if random.random() < (0.5 if len(heading) > 1 else 0.1):
                yield _styled(heading, language, random) if english else _capital(heading)
        if english and 3 < len(sentence) < 25 and random.random() < 0.3:
            yield _title(sentence[:-1], language)


def swapped(sentences: list[Sentence], sure: dict[str, str], copies: int) -> Iterator[Sentence]:
    """Copy sentences, replacing nouns and adjectives by dictionary words with the same ending.

    A tagger soon memorises the words of a small treebank, and then learns little about new words.
    """
    random = Random(0)
    alike = defaultdict(list)
    for word, tag in sorted(sure.items()):
        if tag in ("NOUN", "ADJ"):
            alike[tag, word[-2:] if word.endswith(("en", "es")) else word[-1]].append(word)

    def swap(word: str, tag: str) -> str:
        others = alike.get((tag, word[-2:])) or alike.get((tag, word[-1]))
        if not others or random.random() < 0.3:
            return word
        return random.choice(others).capitalize() if word.istitle() else random.choice(others)

    for sentence in copies * sentences:
        yield [(swap(word, tag), tag) for word, tag in sentence]


def compounds(sentences: list[Sentence], corpora: Path, language: Language) -> Iterator[Sentence]:
    """WordNet's English compounds and -ing nouns: alone, and in the place of other nouns."""
    random = Random(0)
    classes = wordnet(corpora, "en")
    slots = [
        (sentence[max(at - 3, 0) : at], sentence[at + 1 : at + 4])
        for sentence in sentences
        for at in range(1, len(sentence) - 1)
        if sentence[at - 1][0].lower() == "the" and sentence[at][1] == "NOUN"
        if sentence[at + 1][1] not in ("NOUN", "PROPN") and not sentence[at][0].endswith("s")
    ]
    subjects = [(before, after) for before, after in slots if before == [("The", "DET")]]
    for lemma in sorted(lemma for lemma, tags in classes.items() if "NOUN" in tags):
        phrase = _tagged(lemma, classes, language)
        if not phrase:
            continue
        head = phrase[-1][0]
        # A noun that cannot be a verb teaches little.
        if (
            "VERB" not in classes.get(head, ())
            and not head.endswith("ing")
            and random.random() < 0.8
        ):
            continue
        if len(phrase) > 1 and random.random() < 0.15:
            phrase = [("-".join(word for word, _ in phrase), "NOUN")]
        if len(phrase) > 1 or random.random() < 0.3:
            yield _styled(phrase, language, random)
        before, after = random.choice(random.choice([slots, subjects]))
        yield [*before, *phrase, *after]


def pasts(sentences: list[Sentence], corpora: Path, language: Language) -> Iterator[Sentence]:
    """Irregular English pasts after a noun, where no ending shows that the phrase is over."""
    random = Random(0)
    slots = [
        (sentence[max(at - 3, 0) : at], sentence[at + 1 : at + 4])
        for sentence in sentences
        for at in range(1, len(sentence) - 1)
        if sentence[at - 1][1] == "NOUN" and sentence[at][1] == "VERB"
        if sentence[at][0].endswith("ed")
    ]
    for verb in irregular_pasts(corpora):
        if verb not in language.stop_words:
            for before, after in random.sample(slots, 12):
                yield [*before, (verb, "VERB"), *after]


def _tagged(lemma: str, classes: dict[str, set[str]], language: Language) -> Sentence:
    """A noun's words with their tags; nothing where the dictionary leaves a doubt."""
    *modifiers, head = words = lemma.split()
    if not re.fullmatch("[a-z -]+", lemma) or language.stop_words.intersection(words):
        return []
    if classes.get(head, set()) - {"VERB"} != {"NOUN"} and not head.endswith("ing"):
        return []
    if not modifiers:
        wanted = "-" in head or (head.endswith("ing") and zipfs("en").get(head, 0) > 3)
        return [(head, "NOUN")] if wanted else []
    tags = [classes.get(word, set()) & {"NOUN", "ADJ"} for word in modifiers]
    if any(len(choice) != 1 for choice in tags):
        return []
    return [*zip(modifiers, map(min, tags), strict=True), (head, "NOUN")]


def _styled(phrase: Sentence, language: Language, random: Random) -> Sentence:
    style = random.random()
    styled = (
        phrase if style < 0.25 else _capital(phrase) if style < 0.65 else _title(phrase, language)
    )
    return [*styled, (".", "PUNCT")] if len(phrase) > 1 and random.random() < 0.2 else styled


def _capital(phrase: Sentence) -> Sentence:
    return [(word[0].upper() + word[1:], tag) for word, tag in phrase[:1]] + phrase[1:]


def _title(phrase: Sentence, language: Language) -> Sentence:
    return _capital(
        [
            (word if word in language.stop_words else word[0].upper() + word[1:], tag)
            for word, tag in phrase
        ]
    )
