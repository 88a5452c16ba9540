"""The settings of self-play. They follow from how far training is, and from what it measures.

`work` is the whole training's seconds, summed over its threads.
"""

from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.learning.selfplay import Plan

AT_RANDOM = Plan(0.0, 0.0, 1.0, 1.0, 0.0, 0.0, MAX_GAME_LENGTH)
SHORT_WORK = 20.0
WIDE_FROM_WORK = 400.0
MEMORY, MOST_MEMORY = 30_000, 200_000  # examples: for SHORT_WORK, and at most
RATE, LAST_RATE = 3e-3, 0.02  # for SHORT_WORK, and the share of that at the end
WARM_UP_ROUNDS = 4
FIRST_TRACE, TRACE, HIDDEN_TRACE = 0.7, 0.3, 0.5
BLUNDERS = 1.5  # in a game, at first
HEAT = 0.15  # as a share of the best move's lead
REPLAYS = 1.5  # more where decisions have many moves, and so cost more
ALIKE = 0.95  # if more games than this end as the one before, there is nothing to learn from them


def width(work: float) -> int:
    """Of the first layer. A wider one learns more, but more slowly."""
    return 256 if work >= WIDE_FROM_WORK else 128


def memory(work: float) -> int:
    """Examples remembered, by all threads together. Old ones hold the network to its old values."""
    return min(int(MEMORY * (work / SHORT_WORK) ** 0.4), MOST_MEMORY)


def plan(
    progress: float,
    *,
    work: float,
    rounds: int,
    continued: bool,
    hidden: bool,
    turn_cap: int | None,
    length: float,
    options: float,
    gap: float,
    alike: float,
) -> Plan:
    """`length` is a game's decisions, `options` a decision's moves, and `gap` its best's lead."""
    left = 1 - progress
    rate = RATE * min((SHORT_WORK / work) ** 0.2, 1.3) * (0.5 if continued else 1)
    trace = HIDDEN_TRACE if hidden else TRACE
    if not continued:  # while the values are poor, real results must reach far back
        trace += (FIRST_TRACE - trace) * left**3
    blunders = min(BLUNDERS / length, 0.15) * (0.3 + 0.7 * left)
    return Plan(
        rate=rate * max(left, LAST_RATE) * min(rounds / WARM_UP_ROUNDS, 1),
        trace=trace,
        # Where a game can go round in circles, a win must be worth more the sooner it comes.
        discount=0.999 if turn_cap else 1.0,
        blunders=max(blunders, 0.7 * (alike - ALIKE) / (1 - ALIKE)),
        heat=HEAT * gap * (0.4 + 0.6 * left),
        replays=max(0.1 * options, REPLAYS),
        cap=turn_cap or MAX_GAME_LENGTH,
    )
