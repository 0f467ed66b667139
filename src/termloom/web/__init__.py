"""The results pages and the JSON API: one small file of routes for each page."""
