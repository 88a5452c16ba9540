"""What is kept of a table beside its moves, so that it outlives the server."""

import json
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from cwm.agents.specs import HUMAN, AgentSpec
from cwm.errors import InputError
from cwm.game.files import parse, read_text, write_atomic
from cwm.game.folders import user_games
from cwm.game.pack import Pack
from cwm.game.store import load_pack

USUAL_OPPONENT = "cwm:level=club"
PACES = {"normal": 0.8, "slow": 2.0, "instant": 0.0}  # the least time between moves, in seconds


def tables_folder() -> Path:
    """Only its owner may look inside: it holds the links and the cards."""
    folder = user_games().with_name("tables")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def new_secret() -> str:
    return secrets.token_urlsafe(16)


def new_seed() -> int:
    return secrets.randbits(48)


class Report(BaseModel):
    """Of a wrong rule."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    seat: int
    round: int
    actions: int  # that had been played
    problem: str  # untrusted


class Booking(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal[1]
    id: str = Field(pattern="^[0-9a-f]{8}$")
    game: str  # a bundled game's name, or a pack's folder
    options: dict[str, bool | int | str]
    label: str
    agents: list[str]  # by seat
    links: dict[int, str]  # each person's secret, by seat
    names: dict[int, str] = {}  # people's, by seat. They are untrusted
    spectators: str  # their secret
    seed: int
    pace: float = Field(default=PACES["normal"], ge=0, le=10)
    undo: bool = False  # the host's leave, where several people play
    hints: bool = False
    round: int = 1  # which game this is at the table
    takebacks: int = 0
    reports: int = 0
    reported: list[Report] = []
    repair: str = ""  # the command that acts on them
    over: bool = False
    started: float

    @classmethod
    def of(cls, pack: Pack, seats: Sequence[AgentSpec], seed: int | None, **more: object) -> Self:
        return cls.model_validate(
            {
                "format": 1,
                "id": secrets.token_hex(4),
                "game": pack.name if pack.bundled or not pack.path else str(pack.path.resolve()),
                "options": pack.changed,
                "label": pack.label,
                "agents": [spec.text for spec in seats],
                "links": {n: new_secret() for n, spec in enumerate(seats) if spec.kind == HUMAN},
                "spectators": new_secret(),
                "seed": new_seed() if seed is None else seed,
                "started": time.time(),
                **more,
            }
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return parse(cls, json.loads(read_text(path)), path)
        except ValueError as error:
            raise InputError(f"{path} is not valid JSON: {error}.") from error

    @property
    def path(self) -> Path:
        return tables_folder() / f"{self.id}.json"

    @property
    def moves_path(self) -> Path:
        """An ordinary saved game."""
        return tables_folder() / f"{self.id}-{self.round}.jsonl"

    @property
    def alone(self) -> bool:
        return len(self.links) == 1

    @property
    def may_undo(self) -> bool:
        return self.alone or self.undo

    @property
    def may_hint(self) -> bool:
        return self.alone or self.hints

    def pack(self) -> Pack:
        return load_pack(self.game).with_options(self.options)

    def write(self) -> None:
        try:
            write_atomic(self.path, self.model_dump_json(indent=2))
        except OSError as error:
            raise InputError(f"Cannot write the table's file: {error.strerror}.") from error
