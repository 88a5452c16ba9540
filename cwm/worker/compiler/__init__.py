"""Numba and a kernel: what compiled code is made from."""
