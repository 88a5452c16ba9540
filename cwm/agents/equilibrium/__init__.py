"""Equilibrium play for small two-player zero-sum games of hidden information."""

from cwm.agents.equilibrium.solution import Solution, solve

__all__ = ["Solution", "solve"]
