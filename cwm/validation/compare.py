"""Hold one position to what a record or a referee says about it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from cwm.game.contract import Observation, Position
from cwm.validation.report import Failure
from cwm.validation.wording import after, differing_fields, mover, show

NAMES = ("expected", "got")
_TOLERANCE = 1e-6
_LISTED_ACTIONS = 15


@dataclass(frozen=True)
class Expected:
    """What is known of a position. Only what is present is compared."""

    player: int | None = None
    legal_actions: list[str] | None = None
    chance_probabilities: dict[str, float] | None = None
    observations: Sequence[Observation | None] | None = None
    rewards: list[float] | None = None

    @classmethod
    def of(cls, position: Position) -> Self:
        return cls(
            position.player,
            position.legal_actions,
            position.chance_probabilities,
            position.observations,
            position.rewards,
        )


def same_numbers(first: Sequence[float], second: Sequence[float]) -> bool:
    return len(first) == len(second) and all(map(_close, first, second))


def differences(
    expected: Expected, got: Position, *, observations: bool = True, names: tuple[str, str] = NAMES
) -> dict[str, list[str]]:
    """Lines that say how `got` differs, by the kind of difference."""
    found: dict[str, list[str]] = {}
    if expected.player not in (None, got.player):
        assert expected.player is not None
        found["player"] = [
            f"get_current_player: {names[0]} {mover(expected.player)},"
            f" {names[1]} {mover(got.player)}"
        ]
    if expected.legal_actions is not None and sorted(expected.legal_actions) != got.legal_actions:
        found["legal_actions"] = [_legal_actions(expected.legal_actions, got.legal_actions, names)]
    if not found and (odds := _odds(expected, got, names)):
        found["chance"] = odds
    if expected.rewards is not None and not same_numbers(expected.rewards, got.rewards):
        found["rewards"] = [f"get_rewards: {names[0]} {expected.rewards}, {names[1]} {got.rewards}"]
    if observations and (fields := _observations(expected, got, names)):
        found["observations"] = fields
    return found


def mismatch(
    found: dict[str, list[str]],
    actions: Sequence[str],
    before: Position | None,
    now: Sequence[Observation | None] | None = None,
) -> Failure:
    """The failure for the differences `found` after `actions`, with the observations around it."""
    lines = "".join(f"\n- {line}" for lines in found.values() for line in lines)
    message = f"{after(actions)}:{lines}\n{last_move(actions, before)}"
    if now and "observations" not in found:
        message += f"Observations now: {_seen(now)}"
    return Failure(next(iter(found)), message.rstrip(), list(actions))


def last_move(actions: Sequence[str], before: Position | None) -> str:
    """A line on the position in which the last of `actions` was taken."""
    if before is None or not actions:
        return ""
    who = "chance" if before.player < 0 else f"player {before.player}"
    return f"Observations before {who} played {show(actions[-1])}: {_seen(before.observations)}\n"


def _seen(observations: Sequence[Observation | None]) -> str:
    if all(item == observations[0] for item in observations):
        return f"{show(observations[0])} for every player"
    return show(list(observations), 3000)


def _close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def _legal_actions(expected: list[str], got: list[str], names: tuple[str, str]) -> str:
    if max(len(expected), len(got)) <= _LISTED_ACTIONS // 2:
        return f"get_legal_actions: {names[0]} {show(sorted(expected))}, {names[1]} {show(got)}"
    parts = [
        f"{label} {some_actions(sorted(actions))}"
        for label, actions in (
            ("lacks", set(expected) - set(got)),
            ("has in excess", set(got) - set(expected)),
        )
        if actions
    ]
    return (
        f"get_legal_actions: {names[0]} {len(expected)} actions, {names[1]} {len(got)};"
        f" the latter list {' and '.join(parts) or 'differs by repeated actions'}"
    )


def some_actions(actions: Sequence[str], limit: int = _LISTED_ACTIONS) -> str:
    more = len(actions) - limit
    return show(list(actions[:limit])) + (f" and {more} more" if more > 0 else "")


def _odds(expected: Expected, got: Position, names: tuple[str, str]) -> list[str]:
    if (wanted := expected.chance_probabilities) is None:
        return []
    odds = {
        outcome: wanted[outcome] if _close(wanted.get(outcome, -1), odds) else odds
        for outcome, odds in (got.chance_probabilities or {}).items()
    }
    return differing_fields("get_chance_probabilities", wanted, odds, names)


def _observations(expected: Expected, got: Position, names: tuple[str, str]) -> list[str]:
    if (wanted := expected.observations) is None:
        return []
    if len(wanted) != len(got.observations):
        counts = f"{names[0]} {len(wanted)} players, {names[1]} {len(got.observations)}"
        return [f"get_observations: {counts}"]
    pairs = list(zip(wanted, got.observations, strict=True))
    if len(pairs) > 1 and wanted[0] is not None and all(pair == pairs[0] for pair in pairs):
        return differing_fields("get_observations[every player]", *pairs[0], names)
    return [
        line
        for seat, (first, second) in enumerate(pairs)
        if first is not None
        for line in differing_fields(f"get_observations[{seat}]", first, second, names)
    ]
