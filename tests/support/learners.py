"""Nim and Kuhn poker with features, ready to be trained."""

from cwm.game.code import Part
from cwm.runtime.kernels import trust_kernel
from support import small_pack

NIM_FEATURES = """
FEATURES = 28
MAX_ACTIVE = 1


def features(s, seat, out):
    out[0] = 2 * s[0] + (s[1] == seat)
    return 1
"""
KUHN_FEATURES = """
FEATURES = 20
MAX_ACTIVE = 2


def features(s, seat, out):
    out[0] = s[seat] + 1
    out[1] = 4 + s[2]
    return 2
"""
NIM = trust_kernel(small_pack("nim").with_part(Part.FEATURES, NIM_FEATURES))
KUHN = trust_kernel(small_pack("kuhn").with_part(Part.FEATURES, KUHN_FEATURES))
