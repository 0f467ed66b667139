"""Checking texts against a glossary. docs/check.md gives the rules."""
