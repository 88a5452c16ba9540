"""Running totals over records, small enough to keep for millions of games."""

from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import permutations
from typing import Self

from pydantic import ConfigDict, Field

from cwm.game.outcome import standing
from cwm.game.records import Record, Step
from cwm.play.loop import outcomes


class Scored(Record):
    """A record read without its steps, which totals do not need and which take most of the time."""

    model_config = ConfigDict(extra="ignore")

    steps: list[Step] = Field(default_factory=list, validation_alias="")


@dataclass
class Totals:
    """One agent's results. An agent in two seats of a game counts twice."""

    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0
    returns: float = 0.0
    moves: int = 0
    seconds: float = 0.0
    tokens: int = 0
    mismatches: int = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(**{key: value + vars(other)[key] for key, value in vars(self).items()})

    @property
    def score(self) -> float | None:
        """The share of points, with half for a draw. None in a game for one player."""
        contested = self.wins + self.draws + self.losses
        return (self.wins + self.draws / 2) / contested if contested else None


@dataclass
class Series:
    """Values, each with the seed of the deal that it came from."""

    deals: "array[int]" = field(default_factory=lambda: array("q"))
    values: "array[float]" = field(default_factory=lambda: array("d"))

    def add(self, deal: int, value: float) -> None:
        self.deals.append(deal)
        self.values.append(value)


class GameTally:
    """The results in one game, by agent."""

    def __init__(self, players: int) -> None:
        self.games = 0
        self.players = players
        self.seats: dict[str, list[Totals]] = defaultdict(
            lambda: [Totals() for _ in range(players)]
        )
        self.returns: dict[str, Series] = defaultdict(Series)
        # For two names in alphabetical order: 1 if the first did better, 0.5 if as well, else 0.
        self.meetings: dict[tuple[str, str], Series] = defaultdict(Series)
        self.tiers: dict[str, set[str]] = defaultdict(set)
        self.first_forfeit: dict[str, str] = {}

    def add(self, record: Record) -> None:
        names, deal = record.agents or [], record.seed or 0
        self.games += 1
        for seat, (name, outcome) in enumerate(zip(names, outcomes(record), strict=True)):
            totals = self.seats[name][seat]
            totals.games += 1
            totals.wins += outcome == "win"
            totals.draws += outcome == "draw"
            totals.losses += outcome == "loss"
            totals.returns += record.returns[seat]
            self.returns[name].add(deal, record.returns[seat])
            if record.forfeit and record.forfeit.seat == seat:
                totals.forfeits += 1
                self.first_forfeit.setdefault(name, record.forfeit.reason)
            if record.usage:
                usage = record.usage[seat]
                totals.moves += usage.moves
                totals.seconds += usage.seconds
                totals.tokens += usage.tokens
                totals.mismatches += usage.mismatches
                if usage.tier:
                    self.tiers[name].add(usage.tier)
        for (one, mine), (other, theirs) in permutations(
            zip(names, standing(record), strict=True), 2
        ):
            if one < other:
                self.meetings[one, other].add(deal, (mine > theirs) + (mine == theirs) / 2)

    def totals(self, name: str) -> Totals:
        return sum(self.seats.get(name, []), Totals())

    def tier(self, name: str) -> str | None:
        """The slower tier, if the agent played on both."""
        return max(self.tiers.get(name, ()), default=None)


class Tally:
    """The results in every game, by the game's name."""

    def __init__(self) -> None:
        self.by_game: dict[str, GameTally] = {}

    def add(self, record: Record) -> None:
        if record.game not in self.by_game:
            self.by_game[record.game] = GameTally(len(record.returns))
        self.by_game[record.game].add(record)

    def totals(self) -> dict[str, Totals]:
        """Each agent's, over all games."""
        tallies = self.by_game.values()
        names = sorted({name for tally in tallies for name in tally.seats})
        return {name: sum((tally.totals(name) for tally in tallies), Totals()) for name in names}


@dataclass(frozen=True)
class Progress:
    """How far a match or a tournament has come."""

    played: int
    planned: int
    totals: dict[str, Totals]
