"""The one record format, for training games, test games, matches and tournaments."""

import codecs
import io
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from cwm.errors import InputError, unknown
from cwm.game.bill import Bill
from cwm.game.contract import Observation, Position, View
from cwm.game.encoding import decode
from cwm.game.files import destination, parse, write_atomic
from cwm.game.limits import MAX_GAME_LENGTH, MAX_LEGAL_ACTIONS, MAX_RECORDS_BYTES
from cwm.game.pack import Pack
from cwm.game.playout import returns_of

CALLS_SUFFIX = ".calls.jsonl"
_SUGGESTED_IDS = 20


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
    bill: Bill | None = None  # of an `llm:` player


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
    game_folder: str | None = None  # where its pack was, unless the game is bundled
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
            unfinished=None if positions[-1].terminal or more.get("capped") else True,
            **more,
        )

    @property
    def stopped(self) -> bool:
        """Its last position is not one where the rules end the game."""
        return bool(self.unfinished or self.forfeit or self.capped)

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
            options=self.options,
            capped=self.capped,
            game_folder=self.game_folder,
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
        for usage in data.get("usage", ()):
            if not usage["fallbacks"]:
                del usage["fallbacks"]
        return json.dumps(data, separators=(",", ":")) + "\n"


def origin_of(pack: Pack) -> dict[str, Any]:
    """The keys of a record that say which variant was played, and where to find its pack."""
    folder = os.path.realpath(pack.path) if pack.path and not pack.bundled else None
    return {"options": pack.options or None, "game_folder": folder}


def variant_played(pack: Pack, record: Record) -> Pack:
    """`pack` with the record's options. Those that were already chosen must agree with them."""
    variant = pack.with_options(record.options or {})
    if any(variant.options[name] != value for name, value in pack.changed.items()):
        raise InputError(f"Game {record.id!r} is of {variant.label}, not of {pack.label}.")
    return variant


def parse_record(line: str | bytes, source: object) -> Record:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: not a record, which is one line of JSON ({error}).") from error
    return parse(Record, data, source)


def read_records(path: Path) -> list[Record]:
    return list(each_record(path))


def each_record(path: Path) -> Iterator[Record]:
    return (parse_record(line, source) for source, line in _lines(path))


def find_record(path: Path, *, number: int = 1, id: str | None = None) -> tuple[Record, int]:
    """One game of a file, by its `id` or else its number, and how many games the file holds.

    Only that game is kept in memory.
    """
    found, count, ids = None, 0, []
    for count, (source, line) in enumerate(_lines(path), start=1):
        if found is None and id is None and count == number:
            found = parse_record(line, source)
        elif found is None and id is not None:
            if (its_id := _id_in(line, source)) == id:
                found = parse_record(line, source)
            elif count <= _SUGGESTED_IDS:
                ids.append(its_id)
    if found:
        return found, count
    if id is not None:
        raise unknown("id", id, ids)
    raise InputError(f"{path} has no game {number}. The last is --number {count}.")


def _id_in(line: str, source: str) -> str:
    try:
        return str(json.loads(line)["id"])
    except (ValueError, RecursionError, LookupError, TypeError):
        return parse_record(line, source).id  # which says what is wrong with it


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that holds something, after its place in the file."""
    too_large = InputError(f"{path} is larger than the limit of {MAX_RECORDS_BYTES:,} bytes.")
    empty, number, room = True, 0, MAX_RECORDS_BYTES
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > room:
                raise too_large
            wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            # Latin-1 keeps each byte, for `decode` to judge.
            text = io.TextIOWrapper(file, "utf-16" if wide else "latin-1")
            while line := text.readline(room + 1):
                number, room = number + 1, room - len(line)
                if room < 0:
                    raise too_large
                if not wide and ("\0" in line or not line.isascii()):
                    line = decode(line.encode("latin-1"), path)
                if line.strip():
                    if empty:
                        _refuse_calls(path, line)
                    empty = False
                    yield f"{path}, line {number}", line
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not text. Save it as UTF-8.") from error
    if empty:
        raise InputError(f"{path} holds no records.")


def _refuse_calls(path: Path, first_line: str) -> None:
    if path.name.endswith(CALLS_SUFFIX) and '"reply":' in first_line:
        bare = path.with_name(path.name.removesuffix(CALLS_SUFFIX) or path.name)
        records = bare if bare.is_file() else f"{bare}.jsonl"
        raise InputError(
            f"{path} holds an LLM's calls, not records. Give {records}, which `cwm replay` shows"
            " with its calls."
        )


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
