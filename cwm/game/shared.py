"""Which parts of an observation are no secret."""

from collections.abc import Iterable, Sequence

from cwm.game.contract import Observation


def shared_keys(positions: Iterable[Sequence[Observation]]) -> frozenset[str]:
    """The keys on which the seats never differ. Each position gives its observations by seat."""
    met, private = set[str](), set[str]()
    for first, *others in positions:
        met |= first.keys()
        for other in others:
            private |= first.keys() ^ other.keys()
            private |= {key for key in first if first[key] != other.get(key)}
    return frozenset(met - private)
