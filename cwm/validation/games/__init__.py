"""Test games: random play, mixed with a search's, which reaches rules that random play misses."""

from cwm.validation.games.sample import PlayError, SearchError, endings_for, sample_games

__all__ = ["PlayError", "SearchError", "endings_for", "sample_games"]
