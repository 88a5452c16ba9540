"""The one record format, for training games, test games, matches and tournaments."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from cwm.errors import InputError
from cwm.game.contract import Observation, Position, View
from cwm.game.files import destination, parse, read_text, write_atomic
from cwm.game.limits import MAX_GAME_LENGTH, MAX_LEGAL_ACTIONS, MAX_RECORDS_BYTES
from cwm.game.playout import returns_of


class _Part(BaseModel):
    # Keys that this release does not know are kept, so that people can annotate their records.
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)


class Step(_Part):
    """An action, the position it was taken in, and the rewards it earned."""

    action: str | None  # None in a closed-deck record, for an action that the viewer did not see
    player: int | None = None
    legal_actions: list[str] | None = Field(default=None, max_length=MAX_LEGAL_ACTIONS)
    chance_probabilities: dict[str, float] | None = None
    observations: list[Observation | None] | None = None
    rewards: list[float] | None = None


class Forfeit(_Part):
    seat: int
    reason: str


class Usage(_Part):
    """What one seat spent in a played game."""

    moves: int = 0
    seconds: float = 0.0
    tokens: int = 0
    mismatches: int = 0  # decisions at which the agent's model disagreed with what it saw
    fallbacks: int = 0  # moves played at random or by a stand-in, because something failed
    notes: dict[str, int] | None = None  # what went wrong, with the number of moves it touched
    tier: str | None = None


class Record(_Part):
    format: Literal[1]
    id: str
    game: str
    returns: list[float]
    steps: list[Step] = Field(max_length=MAX_GAME_LENGTH)
    final_observations: list[Observation | None] | None = None
    viewer: int | None = Field(default=None, ge=0)  # closed deck: the seat whose view this is
    unfinished: bool | None = None  # a saved game, or a position that shows something
    options: dict[str, bool | int | str] | None = None  # every option's value, if the game has any
    capped: bool | None = None  # it was stopped at the turn cap, with the returns so far
    agents: list[str] | None = None  # by seat
    seed: int | None = None
    forfeit: Forfeit | None = None
    usage: list[Usage] | None = None  # by seat

    @classmethod
    def of(
        cls, id: str, game: str, actions: Sequence[str], positions: Sequence[Position], **more: Any
    ) -> Self:
        """A record of everything in a line of play."""
        steps = [
            Step(
                action=action,
                player=before.player,
                legal_actions=before.legal_actions,
                chance_probabilities=before.chance_probabilities,
                observations=list(before.observations),
                rewards=after.rewards,
            )
            for action, before, after in zip(actions, positions, positions[1:], strict=False)
        ]
        return cls(
            format=1,
            id=id,
            game=game,
            returns=returns_of(positions),
            steps=steps,
            final_observations=list(positions[-1].observations),
            unfinished=None if positions[-1].terminal else True,
            **more,
        )

    @property
    def actions(self) -> list[str]:
        """Every action, in order. A closed-deck record does not have them."""
        actions = [step.action for step in self.steps if step.action is not None]
        if len(actions) < len(self.steps):
            raise InputError(f"Record {self.id!r} is closed-deck: it hides some of its actions.")
        return actions

    def closed(self, viewer: int) -> Self:
        """This record cut down to what `viewer` saw and did, and the returns."""

        def seen(observations: list[Observation | None] | None) -> list[Observation | None]:
            if observations is None or len(observations) <= viewer or observations[viewer] is None:
                raise InputError(f"Record {self.id!r} lacks player {viewer}'s observations.")
            return [item if seat == viewer else None for seat, item in enumerate(observations)]

        steps = [
            Step(
                action=step.action,
                player=viewer,
                legal_actions=step.legal_actions,
                observations=seen(step.observations),
            )
            if step.player == viewer
            else Step(action=None, observations=seen(step.observations))
            for step in self.steps
        ]
        return type(self)(
            format=1,
            id=self.id,
            game=self.game,
            returns=self.returns,
            steps=steps,
            final_observations=seen(self.final_observations),
            viewer=viewer,
            unfinished=self.unfinished or (True if self.forfeit else None),
        )

    def view(self, player: int) -> View:
        """The view of `player` in a game of hidden information, up to the record's end."""
        closed = self.closed(player)
        seen = [*(step.observations for step in closed.steps), closed.final_observations]
        actions = [*(step.action for step in closed.steps), None]
        return [
            (observations[player] or {}, action)
            for observations, action in zip(seen, actions, strict=True)
            if observations
        ]

    def to_line(self) -> str:
        """One line of JSON, with its line end."""
        data = self.model_dump(exclude_none=True)
        data["steps"] = [{"action": None} | step for step in data["steps"]]
        return json.dumps(data, separators=(",", ":")) + "\n"


def parse_record(line: str | bytes, source: object) -> Record:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: not a record, which is one line of JSON ({error}).") from error
    return parse(Record, data, source)


def read_records(path: Path) -> list[Record]:
    lines = enumerate(read_text(path, limit=MAX_RECORDS_BYTES).split("\n"), start=1)
    records = [parse_record(line, f"{path}, line {n}") for n, line in lines if line.strip()]
    if not records:
        raise InputError(f"{path} holds no records.")
    return records


def records_destination(path: Path) -> Path:
    """Where to write records that are meant for `path`. Refuses to replace any other file."""
    return destination(path, holding="a file of records", is_ours=_starts_with_a_record)


def _starts_with_a_record(path: Path) -> bool:
    with path.open("rb") as file:
        line = file.readline(MAX_RECORDS_BYTES)
    try:
        parse_record(line, path)
    except InputError:
        return False
    return True


def write_records(path: Path, records: Iterable[Record]) -> None:
    write_atomic(path, "".join(record.to_line() for record in records))
