"""Checks of a model against records, a referee and the contract."""
