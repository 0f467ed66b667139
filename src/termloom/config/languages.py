"""The codes and names of the built-in languages."""

NAMES = {"en": "English", "fr": "French", "nl": "Dutch", "de": "German", "es": "Spanish"}
# These have an analyser, from an extra, in the place of a tagger and a lexicon.
UNSPACED_NAMES = {"zh": "Chinese", "ja": "Japanese"}
ALL_NAMES = NAMES | UNSPACED_NAMES
