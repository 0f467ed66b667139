"""An analyser for each language without spaces. `ja` needs the `ja` extra, and so on."""
