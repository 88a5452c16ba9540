"""A game as the search and the learner step through it, on either tier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Steps:
    """A state `s` is changed in place."""

    team_of: tuple[int, ...]  # by seat
    hidden: bool
    new_state: Callable[[], Any]
    new_actions: Callable[[], Any]
    new_rewards: Callable[[], Any]
    new_keys: Callable[[], Any]
    copy: Callable[[Any, Any], None]  # (source, target)
    player: Callable[[Any], int]
    legal: Callable[[Any, Any], int]  # (s, out) -> count
    apply: Callable[[Any, int, Any], None]  # (s, action, rewards to add to)
    roll_out: Callable[[Any, Any, Any, int], None]  # (s, rewards to add to, rng, most decisions)
    random_outcome: Callable[[Any, Any], int]  # (s, rng)
    key: Callable[[Any, int], int]  # of what a player sees; of the state if nothing is hidden
    value: Callable[[Any, Any], None] | None  # (s, out): rewards to come, in place of rollouts
    random_bits: Callable[[Any], int]

    @property
    def players(self) -> int:
        return len(self.team_of)


def team_numbers(teams: Sequence[Sequence[int]]) -> tuple[int, ...]:
    numbers = {seat: number for number, team in enumerate(teams) for seat in team}
    return tuple(numbers[seat] for seat in range(len(numbers)))


def build_sharing(game: Steps) -> Callable[[Any], None]:
    """A function that gives every seat the mean of its team's rewards, in place."""
    team_of, players, new_rewards = game.team_of, game.players, game.new_rewards
    sizes = tuple(team_of.count(team) for team in team_of)
    if max(sizes) == 1:
        return lambda rewards: None

    def share(rewards: Any) -> None:
        totals = new_rewards()
        for seat in range(players):
            totals[seat] = 0.0
        for seat in range(players):
            totals[team_of[seat]] += rewards[seat]
        for seat in range(players):
            rewards[seat] = totals[team_of[seat]] / sizes[seat]

    return share
