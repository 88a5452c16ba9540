"""What the games show, each figure with its interval."""
