"""Learn a game by self-play, and keep the network if it makes the player stronger."""
