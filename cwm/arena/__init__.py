"""Matches, tournaments, ratings and analysis."""
