"""Recorded games on the same boards, with their reviews."""
