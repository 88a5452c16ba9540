"""What a spectator may see of a game with secrets: only what every seat sees alike."""

import contextlib
import random
from collections.abc import Iterator

from cwm.game.contract import Observation, Position
from cwm.game.pack import Pack
from cwm.game.playout import playout
from cwm.game.shared import shared_keys
from cwm.referees.source import open_referee

_GAMES, _POSITIONS = 40, 1_500  # the sample ends with either
_known: dict[str, tuple[frozenset[str], frozenset[str]]] = {}  # by the pack's digest


class Public:
    """Keeps the keys of an observation on which the seats never differ in sample games.

    Two hands that happen to be equal are still secret, so one position cannot tell.
    `by_seat` are those of the keys that always held a list with one entry a seat.
    """

    def __init__(self, pack: Pack) -> None:
        if (digest := pack.digest) not in _known:
            seen = [p.observations for _, game in sample_games(pack) for p in game]
            keys = shared_keys(seen)
            by_seat = (k for k in keys if all(_fits(each[0].get(k), pack.players) for each in seen))
            _known[digest] = keys, frozenset(by_seat)
        self._keys, self.by_seat = _known[digest]

    def __call__(self, position: Position) -> Observation:
        shared = self._keys & shared_keys([position.observations])
        return {key: value for key, value in position.observations[0].items() if key in shared}


def _fits(value: object, players: int) -> bool:
    return isinstance(value, list) and len(value) == players


def sample_games(pack: Pack) -> Iterator[tuple[list[str], list[Position]]]:
    """The same random games every time."""
    count = 0
    with contextlib.closing(open_referee(pack)) as referee:
        for game in range(_GAMES):
            actions, positions = playout(
                referee, random.Random(game), turn_cap=pack.settings.turn_cap
            )
            yield actions, positions
            if (count := count + len(positions)) >= _POSITIONS:
                break
