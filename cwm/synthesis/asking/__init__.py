"""Ways to ask an LLM: for code that must pass tests, or for data of a given shape."""
