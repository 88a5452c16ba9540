"""A picture of a game: its board, some way into a game of random moves."""

import random
import threading
from importlib.metadata import version

from cwm.game import cache
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.game.playout import random_action
from cwm.play.stage import Stage
from cwm.report.drawing import svg

_MOVES = 14
_one_at_a_time = threading.Lock()


def cover_of(pack: Pack) -> bytes | None:
    """As SVG, or None if the game draws no board."""
    key = cache.digest(version("cwm"), pack.files, pack.options)
    if (picture := cache.recall("cover", key)) is None:
        with _one_at_a_time:
            drawn = _draw(pack)
        if drawn is None:
            return None
        picture = drawn.encode()
        cache.remember("cover", key, picture)
    return picture


def _draw(pack: Pack) -> str | None:
    with Stage(pack) as stage:
        line, rng = Line(stage.referee, turn_cap=pack.settings.turn_cap), random.Random(1)
        decisions: list[int] = []
        while not line.over and len(decisions) < 2 * _MOVES:
            if line.position.player >= 0:
                decisions.append(len(line.actions))
            line.push(random_action(line.position, rng))
        line.cut(decisions[len(decisions) // 2] if decisions else 0)
        scene = stage.scene(line, max(0, line.position.player))
    return svg(scene) if scene else None
