"""What the readers of articles and of their abstracts share."""
