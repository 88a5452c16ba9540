"""Play two engines side by side, and shrink a difference to a short move list."""

import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from cwm.errors import ModelError
from cwm.game.contract import CHANCE, Engine, Position
from cwm.game.folders import cache_folder
from cwm.validation.compare import NAMES, Expected, differences, last_move, mismatch
from cwm.validation.report import HANG, Failure, crash

# Budgets are counted in positions, not seconds, so that a seed always gives the same answer.
_SEARCH_POSITIONS = 2_000
_SHRINK_POSITIONS = 3_000
_GAMES = 100
_SUBSTITUTES = 10  # actions tried in place of two
_LONGEST_DRAWN_GAME = 1_000
# Hypothesis tries most of its cuts of a long game against its own cache, where no budget of ours
# can stop it. Longer games are left to `_drop_moves`.
_LONGEST_SHRUNK_GAME = 60

# The next action in a position, or None to stop.
_Chooser = Callable[[Position], str | None]


class _Stop(BaseException):
    """The budget is spent. Not an `Exception`, which Hypothesis would take for a finding."""


@dataclass
class _Pair:
    first: Engine
    second: Engine
    observations: bool
    names: tuple[str, str]
    turn_cap: int | None
    deadline: float
    best: Failure | None = None  # the shortest difference so far
    budget: float = float("inf")

    def play(self, choose: _Chooser) -> bool:
        """Play one game, and say whether the engines differed."""
        actions: list[str] = []
        before, decisions = None, 0
        while True:
            self.budget -= 1
            if self.budget < 0 or time.monotonic() > self.deadline:
                raise _Stop
            position = self.first.position(actions)
            if failure := self._compare(actions, before, position):
                self._keep(failure)
                return True
            over = not position.legal_actions or decisions == self.turn_cap
            if over or (action := choose(position)) is None:
                return False
            actions.append(action)
            before, decisions = position, decisions + (position.player != CHANCE)

    def follow(self, line: Sequence[str]) -> bool:
        """Play those actions of `line` that are legal when their turn comes."""
        rest = iter(line)
        return self.play(
            lambda position: next((a for a in rest if a in position.legal_actions), None)
        )

    def _compare(
        self, actions: list[str], before: Position | None, position: Position
    ) -> Failure | None:
        try:
            got = self.second.position(actions)
        except ModelError as error:
            return crash(error, actions, last_move(actions, before))
        expected = Expected.of(position)
        if not actions:
            expected = replace(expected, rewards=None)
        found = differences(expected, got, observations=self.observations, names=self.names)
        return mismatch(found, actions, before, position.observations) if found else None

    def _keep(self, failure: Failure) -> None:
        if self.best is None:
            self.budget = _SHRINK_POSITIONS
        if self.best is None or len(failure.actions) < len(self.best.actions):
            self.best = failure
        if failure.kind == HANG or not failure.actions:
            raise _Stop


def find_difference(
    first: Engine,
    second: Engine,
    *,
    seed: int,
    lines: Iterable[Sequence[str]] = (),
    observations: bool = True,
    names: tuple[str, str] = NAMES,
    turn_cap: int | None = None,
    deadline: float = math.inf,
) -> Failure | None:
    """A short move list after which `second` differs from `first`, if one is found.

    `lines` are followed before Hypothesis plays. `names` label the two sides in the message.
    At `deadline`, by `time.monotonic`, the best so far is given. A fault in `first` raises
    `ModelError`.
    """
    pair = _Pair(first, second, observations, names, turn_cap, deadline)
    with suppress(_Stop):
        if not any(map(pair.follow, lines)):
            pair.budget = _SEARCH_POSITIONS
        _draw_games(pair, seed)
    if pair.best and pair.best.kind != HANG:
        pair.budget = _SHRINK_POSITIONS
        with suppress(_Stop):
            _drop_moves(pair)
    return pair.best


def _draw_games(pair: _Pair, seed: int) -> None:
    """Let Hypothesis choose the moves, and shrink its choices once the engines differ."""
    from hypothesis import HealthCheck, Phase, Verbosity, configuration, errors, find, settings
    from hypothesis import strategies as st

    longest = len(pair.best.actions) if pair.best else _LONGEST_DRAWN_GAME

    @st.composite
    def differs(draw: st.DrawFn) -> bool:
        drawn: list[str] = []

        def choose(position: Position) -> str | None:
            odds = position.chance_probabilities
            possible = [a for a in position.legal_actions if odds is None or odds[a] > 0]
            if len(drawn) == longest or not possible:
                return None
            drawn.append(possible[draw(st.integers(0, len(possible) - 1))])
            return drawn[-1]

        try:
            found = pair.play(choose)
        except ModelError as error:
            raise _Stop from error
        if found and len(drawn) > _LONGEST_SHRUNK_GAME:
            raise _Stop
        return found

    configuration.set_hypothesis_home_dir(cache_folder() / "hypothesis")
    options = settings(
        max_examples=_GAMES,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    try:
        find(differs(), bool, settings=options, random=random.Random(seed))
    except (errors.NoSuchExample, errors.Flaky):
        pass  # Nothing differs, or an engine is not deterministic; `best` holds what was seen.
    except _Stop as stop:
        raise stop.__cause__ or stop from None


def _drop_moves(pair: _Pair) -> None:
    """Drop or merge moves. Hypothesis shrinks indices, which mean other moves once shifted."""
    while best := pair.best:
        for line in _shorter(best.actions, pair.first):
            if pair.follow(line):
                break
        if pair.best is best:
            return


def _shorter(line: list[str], engine: Engine) -> Iterator[list[str]]:
    for size in (64, 32, 16, 8, 4, 2, 1):
        for start in range(len(line) - size - 1, -1, -max(size // 4, 1)):
            yield line[:start] + line[start + size :]
    for start, position in enumerate(engine.positions(line)[:-2]):
        for action in position.legal_actions[:_SUBSTITUTES]:
            yield [*line[:start], action, *line[start + 2 :]]
