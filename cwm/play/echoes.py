"""Name another seat's move in a game with secrets, where the observation repeats it anyway."""

from collections import Counter

from cwm.game.contract import Observation
from cwm.game.pack import Pack
from cwm.play.public import sample_games
from cwm.report.changes import gained

_EVIDENCE = 10  # moves that a key must repeat
_known: dict[str, list[str]] = {}  # by the pack's digest


def echoed_move(pack: Pack, before: Observation, after: Observation) -> str | None:
    """It reads only what the seat saw, so it can betray nothing."""
    if (digest := pack.digest) not in _known:
        _known[digest] = _echoing_keys(pack)
    news = (gained(before.get(key), after.get(key)) for key in _known[digest])
    return next((entries[0] for entries in news if len(entries) == 1), None)


def _echoing_keys(pack: Pack) -> list[str]:
    """Those that gain the move itself, whenever they gain one entry by a move in sample games."""
    right: Counter[str] = Counter()
    wrong: set[str] = set()
    for actions, positions in sample_games(pack):
        for action, before, after in zip(actions, positions, positions[1:], strict=False):
            if before.player < 0:
                continue
            for old, new in zip(before.observations, after.observations, strict=True):
                for key, value in new.items():
                    if value != old.get(key) and len(entries := gained(old.get(key), value)) == 1:
                        right[key] += entries == [action]
                        wrong |= set() if entries == [action] else {key}
    return [key for key, count in right.items() if count >= _EVIDENCE and key not in wrong]
