"""What OpenSpiel must be told of a pack in advance."""

import random

from cwm.game.contract import CHANCE, Engine, Position
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.pack import Pack
from cwm.game.playout import playout, returns_of
from cwm.spiel.terms import Outline

SURVEY_GAMES = 30
SURVEY_POSITIONS = 30_000  # which make it fewer games where they are very long
ACTION_MARGIN = 4  # times the most legal actions that random play met


def survey(pack: Pack, engine: Engine) -> Outline:
    """What the pack states about itself, filled in from seeded random play."""
    rng = random.Random(0)
    games: list[list[Position]] = []
    while len(games) < SURVEY_GAMES and sum(map(len, games)) < SURVEY_POSITIONS:
        games.append(playout(engine, rng, turn_cap=pack.settings.turn_cap)[1])
    results = [returns_of(positions) for positions in games]
    seen = {total for result in results for total in result}
    # Random play seldom meets the extremes of a game that is played for points.
    margin = max(seen) - min(seen) or 1.0
    low, high = (-1.0, 1.0) if seen <= {-1, 0, 1} else (min(seen) - margin, max(seen) + margin)
    positions = [position for game in games for position in game]
    return Outline(
        name=pack.label,
        players=pack.players,
        perfect=pack.information == "perfect",
        min_return=low if pack.min_return is None else pack.min_return,
        max_return=high if pack.max_return is None else pack.max_return,
        zero_sum=all(abs(sum(result)) < 1e-9 for result in results),
        chance=any(position.player == CHANCE for position in positions),
        max_length=pack.max_length or MAX_GAME_LENGTH,
        turn_cap=pack.settings.turn_cap,
        max_actions=ACTION_MARGIN * max(len(position.legal_actions) for position in positions),
    )
