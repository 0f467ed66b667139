"""What the readers of Word, PowerPoint, OpenDocument and RTF files have in common."""
