"""The skilled player of each variant: a network that knows its rules, and a depth that fits."""

import base64
import contextlib
import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cwm.analysis.games.orders import Lesson, Pace, Train
from cwm.analysis.games.tables import Tables
from cwm.errors import ModelError
from cwm.game import cache
from cwm.game.code import Part
from cwm.game.network import decode, network_problem, training_digest
from cwm.game.pack import Pack

FEWEST_SIMULATIONS, USUAL_SIMULATIONS, MOST_SIMULATIONS = 16, 256, 1024
SIMULATIONS_A_MOVE, MOST_FOR_WIDTH = 4, 128  # without a network, each move needs a few tries
HURRIED = 0.5  # of the training that was meant
_UNEQUAL = (
    "It was given no time, so differences from the other variants may come from the players."
    " Raise --seconds or --train."
)
_KIND = "playtest-networks"


@dataclass(frozen=True)
class Player:
    pack: Pack  # with its variant's network and no other
    trained: float = 0.0  # processor seconds, if the network was made for the analysis
    problem: str | None = None  # why it has no network, though it could have one
    hurried: bool = False  # a busy machine gave it far less training than was meant


def needs_training(pack: Pack) -> bool:
    can_learn = pack.parts.keys() >= {Part.KERNEL, Part.FEATURES}
    return can_learn and (not pack.network or network_problem(pack) is not None)


def as_it_is(pack: Pack) -> Player:
    return Player(replace(pack, networks={}).with_network(pack.network))


def untaught(found: Sequence[Player], numbers: Sequence[int]) -> list[Player]:
    """Those with these `numbers` go without training. Beside trained ones, that is a problem."""
    unequal = len(numbers) < len(found)
    return [
        replace(player, problem=_UNEQUAL) if unequal and number in numbers else player
        for number, player in enumerate(found)
    ]


def remembered(pack: Pack, work: float) -> Player | None:
    """The player of an earlier analysis, if it was given `work` processor seconds or more."""
    if stored := cache.recall(_KIND, _key(pack)):
        with contextlib.suppress(ModelError):
            player = _trained(pack, stored)
            if decode(stored).schooling.asked >= 0.99 * work and player.trained >= HURRIED * work:
                return player
    return None


def train_players(
    tables: Tables, packs: Sequence[Pack], work: float, threads: int, *, patience: float
) -> list[Player]:
    """Each goes on from the nearest network that its pack has, for `work` processor seconds.

    A busy machine may take `patience` times as long over it, and then gives less training.
    """
    limit = patience * work / threads
    orders = [Train(replace(p, networks={}), _start(p), work, threads, limit) for p in packs]
    players = []
    for pack, (line,) in zip(packs, tables.each(orders), strict=True):
        lesson = Lesson.model_validate_json(line)
        if lesson.network is None:
            players.append(Player(as_it_is(pack).pack, problem=lesson.problem))
            continue
        network = base64.b64decode(lesson.network)
        cache.remember(_KIND, _key(pack), network)
        players.append(_trained(pack, network))
    return players


def affordable(pack: Pack, pace: Pace | None, seconds: float) -> int:
    """The power of two of simulations a move at which a skilled game takes about `seconds`."""
    if pace is None or not pace.choices:
        return FEWEST_SIMULATIONS
    # Less search than the rules themselves cost would weaken the player and gain few games.
    fitting = pace.speed * max(seconds - 2 * pace.game_seconds, pace.game_seconds) / pace.choices
    needed = 0 if pack.network else min(SIMULATIONS_A_MOVE * pace.width, MOST_FOR_WIDTH)
    return min(
        1 << int(math.log2(max(fitting, 1.5 * needed, FEWEST_SIMULATIONS))), MOST_SIMULATIONS
    )


def _trained(pack: Pack, network: bytes) -> Player:
    schooling = decode(network).schooling
    hurried = schooling.seconds < HURRIED * schooling.asked
    return Player(as_it_is(pack.with_network(network)).pack, schooling.seconds, hurried=hurried)


def _start(pack: Pack) -> bytes | None:
    """The variant's own network, though it is stale, or else the default game's."""
    for stored in filter(None, (pack.network, pack.networks.get(""))):
        with contextlib.suppress(ModelError):
            decode(stored)
            return stored
    return None


def _key(pack: Pack) -> str:
    return cache.digest(training_digest(pack), hashlib.sha256(_start(pack) or b"").hexdigest())
