"""A played game, with every decision graded from what its seat knew. It has no user interface."""
