"""OpenSpiel's Python bots, run beside a game's code."""
