"""The one game loop, and `Session`: a game in progress, with no user interface."""
