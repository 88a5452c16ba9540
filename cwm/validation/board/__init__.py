"""The checks of `board.py`."""
