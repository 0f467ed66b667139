"""The concordance: every use of a term or phrase, as keyword in context."""
