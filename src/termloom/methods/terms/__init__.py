"""Finding candidate terms in tagged text, and scoring and ranking them."""
