"""The codes and names of the built-in languages."""

NAMES = {"en": "English", "fr": "French", "nl": "Dutch", "de": "German", "es": "Spanish"}
# Languages written without spaces. Each uses an analyser from an optional dependency, instead of a
# tagger and a lexicon.
UNSPACED_NAMES = {"zh": "Chinese", "ja": "Japanese"}
ALL_NAMES = NAMES | UNSPACED_NAMES
