"""A tournament's standings, and the files that show them."""
