"""Agents against each other: matches, tournaments and the benchmark."""
