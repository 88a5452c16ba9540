"""Seeded play on an engine."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cwm.errors import ModelError
from cwm.game.contract import Engine, Position
from cwm.game.limits import MAX_GAME_LENGTH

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
    engine: Engine, rng: random.Random, policy: Policy | None = None
) -> tuple[list[str], list[Position]]:
    """One whole game. Chance follows `rng`, and so do the players unless there is a policy."""
    actions: list[str] = []
    positions = [engine.position(actions)]
    while not (position := positions[-1]).terminal:
        if len(actions) >= MAX_GAME_LENGTH:
            raise ModelError(f"The game has not ended after {MAX_GAME_LENGTH:,} actions")
        if policy and position.player >= 0 and position.legal_actions:
            actions.append(policy(positions, actions))
        else:
            actions.append(random_action(position, rng))
        positions.append(engine.position(actions))
    return actions, positions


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


def estimate_payoffs(
    engine: Engine, *, lowest: float | None = None, highest: float | None = None, games: int = 30
) -> Payoffs:
    """Fill in from seeded random play what a pack does not state about its returns."""
    rng = random.Random(0)
    results = [returns_of(playout(engine, rng)[1]) for _ in range(games)]
    return Payoffs(
        min(map(min, results)) if lowest is None else lowest,
        max(map(max, results)) if highest is None else highest,
        all(abs(sum(result)) < 1e-9 for result in results),
    )
