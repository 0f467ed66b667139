"""What the readers of translation memories, catalogues and aligned tables share."""
