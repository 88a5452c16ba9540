"""Worlds drawn on the kernel, by a Metropolis walk over the histories that fit a view."""
