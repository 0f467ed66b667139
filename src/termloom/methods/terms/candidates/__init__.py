"""From tagged text to merged, counted candidate terms."""
