import numba
from hypothesis import example, given
from hypothesis import strategies as st

from cwm.worker.compiler import bits, intrinsics


def everything(x, n):
    return (
        bits.popcount(x),
        bits.ctz(x),
        bits.top_bit(x),
        bits.nth_bit(x, n),
        bits.shift_right(x, n),
        bits.below(x, n),
        bits.mix(x, n),
        bits.fold(x, n),
    )


compiled = numba.njit(everything, **intrinsics.OPTIONS)


def test_known_values():
    assert everything(0b101100, 2)[:6] == (3, 2, 5, 5, 0b1011, 0)
    assert everything(-1, 60)[:6] == (64, 0, 63, 60, 15, 59)


@given(st.integers(-(2**63), 2**63 - 1), st.integers(0, 63))
@example(0, 0)
@example(-(2**63), 1)
def test_compiled_and_interpreted_agree(x, n):
    assert compiled(x, n) == everything(x, n)
