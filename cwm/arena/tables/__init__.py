"""Seat agents and play their games, in this process, in several or on a cluster."""
