"""Tests of the hidden worlds that a pack draws from what one player has seen."""
