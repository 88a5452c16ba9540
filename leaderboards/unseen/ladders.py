"""A rule bot for Ladders."""

from functools import cache
from itertools import combinations, product
from statistics import fmean

from cwm import Turn

TOPS = dict(zip(range(2, 11), (2, 3, 4, 5, 6, 5, 4, 3, 2), strict=True))
NEW_CLIMBER_COST = 0.15  # in ladders
ROLL_GAIN = 0.3  # what a roll that does not fall adds, in ladders


class RuleBot:
    """Climbs the largest share of a ladder, and spares its climbers.

    It rolls while a roll's likely gain is more than its likely loss, and stops to win.
    """

    def act(self, turn: Turn) -> str:
        seen = turn.observation
        climbers = {int(ladder): rung for ladder, rung in seen["climbers"].items()}
        if seen["phase"] == "climb":

            def worth(move: str) -> float:
                sums = [int(word) for word in move.split()[1:]]
                cost = NEW_CLIMBER_COST * len(set(sums) - climbers.keys())
                return sum(1 / TOPS[ladder] for ladder in sums) - cost

            return max(turn.legal_actions or (), key=worth)
        topped = {ladder for ladder, rung in climbers.items() if rung == TOPS[ladder]}
        if len(topped) + seen["owners"].count(turn.player) >= 3:
            return "stop"
        heights = seen["heights"][turn.player]
        at_stake = sum((rung - heights[n - 2]) / TOPS[n] for n, rung in climbers.items())
        unowned = {ladder for ladder in TOPS if seen["owners"][ladder - 2] is None}
        safe = _odds(frozenset((set(climbers) if len(climbers) == 3 else unowned) - topped))
        return "roll" if safe * ROLL_GAIN > (1 - safe) * at_stake else "stop"


@cache
def _odds(usable: frozenset[int]) -> float:
    rolls = product(range(1, 6), repeat=4)
    return fmean(any(a + b in usable for a, b in combinations(dice, 2)) for dice in rolls)
