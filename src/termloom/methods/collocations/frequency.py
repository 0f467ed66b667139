"""Frequency: c(x, y)."""

from termloom.methods.collocations.contingency import O11

SCORE = O11
