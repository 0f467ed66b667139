"""Web pages: what a reader sees in one, and the furniture that a site puts around it."""
