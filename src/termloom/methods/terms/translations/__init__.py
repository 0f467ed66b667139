"""The translations of terms, from aligned text. docs/translations.md describes the method."""
