"""A review, as plain data. Moves, names and boards are untrusted text."""

from dataclasses import asdict, dataclass
from typing import Any

from cwm.game.scene import Scene
from cwm.play.coach.grades import Grade
from cwm.play.coach.yardstick import Yardstick

FORMAT = 1  # of the JSON


@dataclass(frozen=True)
class Move:
    step: int  # its place among the record's steps
    seat: int
    action: str
    best: str
    grade: Grade
    loss: float = 0.0  # in expected return, for the mover's side
    margin: float = 0.0  # how much of that may be the search's noise
    value: float | None = None  # the rewards that the side could expect from here, after `action`

    @property
    def blunder(self) -> bool:
        return self.grade == "blunder"

    @property
    def cost(self) -> float:
        """The loss, if it is large and clear enough to hold against the mover."""
        return self.loss if self.grade in ("mistake", "blunder") else 0.0

    @property
    def slip(self) -> float:
        """The loss, however small, if it is more than noise. Small ones add up over a game."""
        return self.loss if self.loss > self.margin else 0.0


@dataclass(frozen=True)
class Point:
    """The final return that a seat's side could expect, just before and after one of its moves."""

    step: int
    seat: int
    before: float
    after: float


@dataclass(frozen=True)
class Account:
    """How a seat got from `start` to `end`: `start - own + others + luck == end`."""

    seat: int
    start: float  # expected at its first choice, so after any opening deal
    own: float  # what its mistakes cost, small slips included
    others: float | None  # what the others' mistakes gave it. If unknown, it is part of `luck`
    luck: float  # the rest, which includes the search's own error
    end: float  # its side's return, or the last estimate in a game that did not end


@dataclass(frozen=True)
class TurningPoint:
    move: Move
    point: Point
    board: str  # as the mover saw it
    scene: Scene | None  # the same, if the pack has a board.py


@dataclass(frozen=True)
class Review:
    game: str
    id: str
    names: list[str]  # by seat, such as "You" and "Player 1"
    agents: list[str | None]  # by seat, with None for a person. Empty if the record names none
    teams: list[list[int]]
    hidden: bool
    seats: list[int]  # whose moves were graded; people come first
    steps: int
    ending: str
    scores: list[float] | None  # by seat, its side's return. None if the game did not end
    yardstick: Yardstick
    moves: list[Move]
    points: list[Point]
    accounts: list[Account]  # none in a game without luck
    turning_points: list[TurningPoint]
    caveats: list[str]

    @property
    def fallbacks(self) -> int:
        return sum(move.grade == "ungraded" for move in self.moves)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self.game,
            "id": self.id,
            "moves": [asdict(move) | {"blunder": move.blunder} for move in self.moves],
            "turning_points": [turn.move.step for turn in self.turning_points],
            "accounts": [asdict(account) for account in self.accounts],
            "mistake_from": self.yardstick.mistake,
            "blunder_from": self.yardstick.blunder,
            "fallbacks": self.fallbacks,
            "caveats": self.caveats,
        }
