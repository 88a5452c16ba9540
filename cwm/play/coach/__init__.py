"""What each move of a decision is worth, from the mover's view alone."""
