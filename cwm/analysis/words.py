"""Figures, seats and kept games in words, the same in findings, tables and plots."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from cwm.analysis.results import KeptGame
from cwm.analysis.stats.estimates import Estimate


def share(estimate: Estimate) -> str:
    return number(estimate, ".0%")


def number(estimate: Estimate, form: str = "+z.2f") -> str:
    if estimate.low is None:
        return format(estimate.value, form)
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def win_rate(change: Estimate, par: float) -> Estimate:
    """The share of games won, for a change from `par`."""
    value, low, high = (
        None if end is None else min(max(par + end, 0.0), 1.0)
        for end in (change.value, change.low, change.high)
    )
    return Estimate(value=value or 0.0, low=low, high=high)


def side(team: Sequence[int]) -> str:
    return f"{'Team' if team[1:] else 'Player'} {'+'.join(map(str, team))}"


def quoted(move: str) -> str:
    return f"“{move}”"


def listed(items: Sequence[str], most: int = 5) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def variants(names: Sequence[str]) -> str:
    """Values of one option name it once: `cost=2, 3 and 4`."""
    option = names[0].rpartition("=")[0] + "="
    if all(name.startswith(option) for name in names):
        names = [names[0], *(name.removeprefix(option) for name in names[1:])]
    return listed(names, len(names))


def kept_game(path: Path, game_id: str) -> KeptGame:
    file = f"./{path}" if str(path).startswith("-") else str(path)
    command = shlex.join(["cwm", "replay", file, "--id", game_id])
    return KeptGame(file=file, id=game_id, command=command)
