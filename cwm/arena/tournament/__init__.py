"""A round robin in a folder, which can be resumed."""
