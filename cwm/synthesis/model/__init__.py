"""Writing and testing `model.py`, from true games or from the rules alone."""
