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
_known: dict[str, frozenset[str]] = {}  # by the pack's digest


class Public:
    """Keeps the keys of an observation on which the seats never differ in sample games.

    Two hands that happen to be equal are still secret, so one position cannot tell.
    """

    def __init__(self, pack: Pack) -> None:
        if (digest := pack.digest) not in _known:
            games = sample_games(pack)
            _known[digest] = shared_keys(p.observations for _, game in games for p in game)
        self._keys = _known[digest]

    def __call__(self, position: Position) -> Observation:
        shared = self._keys & shared_keys([position.observations])
        return {key: value for key, value in position.observations[0].items() if key in shared}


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
