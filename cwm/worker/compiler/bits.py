"""Bit tricks on signed 64-bit integers. Kernels import this module as `bits`.

These are the meanings; `intrinsics.py` gives each its machine instructions.
"""

MASK = (1 << 64) - 1
GOLDEN = 0x9E3779B97F4A7C15
SCRAMBLE = 0xD6E8FEB86659FD93


def signed(x: int) -> int:
    """The low 64 bits of `x`, as an int64 holds them."""
    return ((int(x) + (1 << 63)) & MASK) - (1 << 63)


def popcount(x: int) -> int:
    return (int(x) & MASK).bit_count()


def ctz(x: int) -> int:
    """The index of the lowest set bit; 64 for zero."""
    return (int(x) & -int(x)).bit_length() - 1 if x else 64


def top_bit(x: int) -> int:
    """The index of the highest set bit; -1 for zero."""
    return (int(x) & MASK).bit_length() - 1


def nth_bit(x: int, n: int) -> int:
    """The index of the set bit that has `n` set bits below it."""
    for _ in range(n):
        x = signed(int(x) & (int(x) - 1))
    return ctz(x)


def shift_right(x: int, n: int) -> int:
    """Shift with zeros coming in, where `>>` copies the sign."""
    return signed((int(x) & MASK) >> (int(n) & 63))


def below(bits: int, n: int) -> int:
    """A number from 0 to n - 1, uniform if the low 32 bits are."""
    return ((bits & 0xFFFFFFFF) * n) >> 32


def mix(key: int, x: int) -> int:
    """Fold `x` into the hash `key`."""
    z = ((int(key) * GOLDEN + int(x) + GOLDEN) * SCRAMBLE) & MASK
    z = ((z ^ (z >> 32)) * SCRAMBLE) & MASK
    return signed(z ^ (z >> 32))


def fold(key: int, x: int) -> int:
    """A cheaper `mix` for the search, whose result needs a `mix` before it can index a table."""
    z = (int(key) * GOLDEN + int(x) + GOLDEN) & MASK
    return signed(z ^ (z >> 32))
