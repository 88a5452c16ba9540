"""The true games: OpenSpiel behind the model contract, or a Python file."""
