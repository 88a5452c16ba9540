"""The experiments of an analysis: how each game is set up, and which have been played."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cwm.agents.equilibrium import Solution
from cwm.analysis.games.archive import Played
from cwm.analysis.games.families import Family
from cwm.analysis.games.orders import RANDOM, Assignment, Mode, Restriction
from cwm.game import cache
from cwm.game.files import file_stem
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed

LADDER_FACTOR = 4

Levels = tuple[int, int]  # the simulations of one team, and of the others


@dataclass
class Sample:
    """Deals depend on the seed and their number alone, so variants and packs share them."""

    pack: Pack
    file: Path  # that keeps the games
    seed: int
    planned: int  # games of skilled play
    simulations: int
    solution: Solution | None
    focus: frozenset[str] = frozenset()  # words for the moves that the designer is asking about
    usual_moves: frozenset[str] = frozenset()  # of the default game, if this is a variant
    games: dict[str, Played] = field(default_factory=dict)  # by id
    cut_short: bool = False  # by the clock
    usual_size: bool = False  # nobody asked for a number of games or seconds

    def asks_about(self, family: Family) -> bool:
        return family.named_in(self.focus)

    def skilled_game(self, deal: int) -> Assignment:
        return self._between_equals("skilled", deal, self.simulations)

    def random_game(self, deal: int) -> Assignment:
        return self._between_equals("random", deal, RANDOM)

    def ladder_games(self, levels: Levels, deal: int) -> list[Assignment]:
        """The stronger player as each team in turn."""
        stronger, weaker = levels
        return [
            Assignment(
                f"ladder-{stronger}-{weaker}-{deal + 1}-{team[0]}",
                derive_seed(self.seed, "ladder", deal),
                tuple(stronger if seat in team else weaker for seat in range(self.pack.players)),
            )
            for team in self.pack.teams
        ]

    def opening_game(self, base: Played, step: int, move: str) -> Assignment:
        """The skilled game `base` again, with `move` as its first choice."""
        start = (*base.actions[:step], move)
        return Assignment(opening_id(base, move), base.seed, self._skilled, True, start)

    def restricted_game(self, base: Played, step: int, rule: Restriction) -> Assignment:
        """The skilled game `base` again, from the step at which `rule` would have changed it."""
        name = restricted_id(base, rule.family, rule.mode, rule.seats[0])
        return Assignment(name, base.seed, self._skilled, True, base.actions[:step], rule)

    @property
    def rungs(self) -> list[Levels]:
        levels = (int(self.simulations * LADDER_FACTOR**power) for power in (-2, -1, 0, 1))
        steps = [RANDOM, *(level for level in levels if level >= LADDER_FACTOR)]
        return [(stronger, weaker) for weaker, stronger in itertools.pairwise(steps)]

    @property
    def against_random(self) -> Levels:
        return self.simulations, RANDOM

    def skilled(self) -> list[Played]:
        return self._found(map(self.skilled_game, range(self.planned)))

    def random(self) -> list[Played]:
        return self._found(map(self.random_game, range(self.planned)))

    def ladder(self, levels: Levels) -> list[list[Played]]:
        """The deals that were played from every side."""
        deals = (self._found(self.ladder_games(levels, deal)) for deal in itertools.count())
        return list(itertools.takewhile(lambda games: len(games) == len(self.pack.teams), deals))

    @property
    def _skilled(self) -> tuple[int, ...]:
        return (self.simulations,) * self.pack.players

    def _between_equals(self, name: str, deal: int, level: int) -> Assignment:
        seed, levels = derive_seed(self.seed, name, deal), (level,) * self.pack.players
        return Assignment(f"{name}-{deal + 1}", seed, levels, by_policy=True, traced=True)

    def _found(self, tasks: Iterable[Assignment]) -> list[Played]:
        return [game for task in tasks if (game := self.games.get(task.id))]


def opening_id(base: Played, move: str) -> str:
    return f"{base.id}-opening-{_tag(move, move)}"


def restricted_id(base: Played, family: Family, mode: Mode, seat: int) -> str:
    return f"{base.id}-{mode}-{_tag(' '.join(family).strip(), family)}-{seat}"


@functools.lru_cache(maxsize=10_000)
def _tag(text: str, key: str | Family) -> str:
    """Part of an id: readable, safe in a shell, and distinct for each `key`."""
    return f"{file_stem(text)[:24]}-{cache.digest(key)[:6]}"
