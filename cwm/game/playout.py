"""Seeded play on an engine."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cwm.errors import ModelError
from cwm.game.contract import Engine, Position
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.line import Line

# Chooses a player's move from the positions and the actions so far.
Policy = Callable[[list[Position], list[str]], str]


def derive_seed(*parts: object) -> int:
    """An independent 63-bit seed for each distinct list of parts, the same in every process."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1


def random_action(position: Position, rng: random.Random) -> str:
    """A chance outcome by its odds, or a uniformly chosen move."""
    legal, odds = position.legal_actions, position.chance_probabilities
    if not legal:
        raise ModelError(f"Dead end: player {position.player} is to move but has no legal action")
    if odds is None:
        return rng.choice(legal)
    if min(odds.values()) < 0 or sum(odds.values()) <= 0:
        raise ModelError(f"The chance probabilities are no distribution: {repr(odds)[:300]}")
    return rng.choices(legal, [odds[action] for action in legal])[0]


def playout(
    engine: Engine, rng: random.Random, policy: Policy | None = None, *, turn_cap: int | None = None
) -> tuple[list[str], list[Position]]:
    """One game, to its end or its cap: the last position is terminal only if the rules ended it.

    Chance follows `rng`, and so do the players unless there is a policy.
    """
    line = Line(engine, turn_cap=turn_cap)
    while not line.over:
        position = line.position
        if policy and position.player >= 0 and position.legal_actions:
            line.push(policy(line.positions, line.actions))
        else:
            line.push(random_action(position, rng))
    return line.actions, line.positions


def returns_of(positions: Sequence[Position]) -> list[float]:
    """Each player's rewards along a line of play, added up."""
    seats = range(len(positions[0].rewards))
    return [sum((position.rewards[seat] for position in positions[1:]), 0.0) for seat in seats]


@dataclass(frozen=True)
class Payoffs:
    """The range of a game's returns, and whether they cancel out."""

    lowest: float
    highest: float
    zero_sum: bool


def estimate_payoffs(engine: Engine, *, turn_cap: int | None = None, games: int = 30) -> Payoffs:
    """From seeded random play, of fewer games where they are very long."""
    rng, played = random.Random(0), 0
    results: list[list[float]] = []
    while len(results) < games and played < 3 * MAX_GAME_LENGTH:
        actions, positions = playout(engine, rng, turn_cap=turn_cap)
        results.append(returns_of(positions))
        played += len(actions)
    return Payoffs(
        min(map(min, results)),
        max(map(max, results)),
        all(abs(sum(result)) < 1e-9 for result in results),
    )
