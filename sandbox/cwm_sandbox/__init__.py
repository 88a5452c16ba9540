"""Confine a Python process and talk to it."""
