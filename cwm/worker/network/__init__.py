"""The learned network: its arithmetic, its weights, and how it appraises a player's moves."""
