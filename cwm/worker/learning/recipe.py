"""The settings of self-play. They follow from how far training is, and from what it measures."""

from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.learning.selfplay import Plan

AT_RANDOM = Plan(0.0, 0.0, 1.0, 1.0, 0.0, 0.0, MAX_GAME_LENGTH)
WARM_UP_ROUNDS = 4
TUNE = dict(
    width=0,
    ex=30000,
    floor=1.5,
    lost=0.7,
    rate=3e-3,
    last=0.02,
    trace0=0.7,
    trace=0.3,
    htrace=0.5,
    blunders=1.5,
    heat=0.25,
    replays=0.1,
)


def width(work: float) -> int:
    """Of the first layer. A wider one learns more, but more slowly."""
    return int(TUNE["width"]) or (256 if work >= 400 else 128)


def memory(work: float) -> int:
    """Examples remembered, by all threads together. Old ones hold the network to its old values."""
    return min(int(TUNE["ex"] * (work / 20) ** 0.4), 200_000)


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
    dull: float,
) -> Plan:
    """`length` is a game's decisions, `options` a decision's moves, and `gap` its best's lead."""
    T = TUNE
    left = 1 - progress
    rate = (
        T["rate"]
        * min((20 / work) ** 0.2, 1.3)
        * max(left, T["last"])
        * min(rounds / WARM_UP_ROUNDS, 1)
        * (0.5 if continued else 1)
    )
    trace = T["htrace"] if hidden else T["trace"]
    if not continued:  # while the values are poor, real results must reach far back
        trace += (T["trace0"] - trace) * left**4
    return Plan(
        rate=rate,
        trace=trace,
        # Where a game can go round in circles, a win must be worth more the sooner it comes.
        discount=0.999 if turn_cap else 1.0,
        blunders=max(
            min(T["blunders"] / length, 0.15) * (0.3 + 0.7 * left), T["lost"] * (dull - 0.95) / 0.05
        ),
        heat=T["heat"] * gap * (0.4 + 0.6 * left),
        replays=min(max(T["replays"] * options, T["floor"]), 6.0),
        cap=turn_cap or MAX_GAME_LENGTH,
    )
