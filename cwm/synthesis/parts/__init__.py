"""The optional parts of a pack. Each has a `Recipe`: its file, its prompt and its check."""
