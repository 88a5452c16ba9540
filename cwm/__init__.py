"""Code world models: from a game's rules to a strong player."""
