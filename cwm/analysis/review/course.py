"""A record as each seat lived it: its decisions, with what it knew and saw at each."""

from collections.abc import Iterator
from typing import Protocol

from cwm.agents.protocol import Turn
from cwm.errors import InputError
from cwm.game.line import Line
from cwm.game.outcome import team_scores
from cwm.game.records import Record
from cwm.game.scene import Scene
from cwm.play.stage import Stage


class Course(Protocol):
    def steps(self, seat: int) -> list[int]:
        """Where `seat` moved."""

    def turns(self, seat: int) -> Iterator[Turn]:
        """What it knew at each of those steps."""

    def earned(self, step: int, seat: int) -> float:
        """By its side before that step, or 0 if the record does not say."""

    def board(self, step: int, seat: int) -> tuple[str, Scene | None]:
        """What it saw before that step, as text and as a scene."""


def course_of(record: Record, stage: Stage) -> Course:
    return _Open(record, stage) if record.viewer is None else _Closed(record, stage, record.viewer)


class _Open:
    """Every action is known, so the referee can play the game again."""

    def __init__(self, record: Record, stage: Stage) -> None:
        self._stage = stage
        self._actions = record.actions
        self._positions = stage.referee.positions(self._actions)
        self._line = Line(stage.referee, turn_cap=stage.pack.settings.turn_cap)
        self._earned = [[0.0] * stage.pack.players]
        for position in self._positions[1:]:
            pairs = zip(self._earned[-1], position.rewards, strict=True)
            self._earned.append([sum(pair) for pair in pairs])

    def steps(self, seat: int) -> list[int]:
        return [n for n, position in enumerate(self._positions[:-1]) if position.player == seat]

    def turns(self, seat: int) -> Iterator[Turn]:
        for step in self.steps(seat):
            line = self._at(step)
            yield Turn(
                player=seat,
                view=self._stage.in_model_format(line).view(seat, self._stage.pack.information),
                legal_actions=line.position.legal_actions,
                seed=0,
                decisions_left=line.decisions_left,
            )

    def earned(self, step: int, seat: int) -> float:
        return team_scores(self._stage.pack, self._earned[step])[seat]

    def board(self, step: int, seat: int) -> tuple[str, Scene | None]:
        line = self._at(step)
        return self._stage.board(line, seat), self._stage.scene(line, seat)

    def _at(self, step: int) -> Line:
        self._line.cut(step)
        for action in self._actions[len(self._line.actions) : step]:
            self._line.push(action)
        return self._line


class _Closed:
    """A closed-deck record holds one seat's view, and no rewards but the returns."""

    def __init__(self, record: Record, stage: Stage, viewer: int) -> None:
        self._record = record
        self._stage = stage
        self._view = record.view(viewer)
        if any(step.player == viewer and step.action is None for step in record.steps):
            raise InputError(f"Record {record.id!r} lacks some of player {viewer}'s own moves.")

    def steps(self, seat: int) -> list[int]:
        return [n for n, step in enumerate(self._record.steps) if step.player == seat]

    def turns(self, seat: int) -> Iterator[Turn]:
        for step in self.steps(seat):
            view = [*self._view[:step], (self._view[step][0], None)]
            legal = self._record.steps[step].legal_actions
            yield Turn(player=seat, view=view, legal_actions=legal, seed=0)

    def earned(self, step: int, seat: int) -> float:
        return 0.0

    def board(self, step: int, seat: int) -> tuple[str, Scene | None]:
        return self._stage.draw(self._view[step][0]), None
