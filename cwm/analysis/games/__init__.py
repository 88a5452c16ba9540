"""The games behind an analysis: which to play, who plays them, and where they are kept."""
