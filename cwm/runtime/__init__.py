"""The confined worker that runs a pack's code, and its proxies."""
