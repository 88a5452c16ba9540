"""Running totals over records, small enough to keep for millions of games."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any, Self

from pydantic import ConfigDict, Field

from cwm.arena.tables.schedule import label_in
from cwm.game.bill import Bill
from cwm.game.outcome import has_winners, outcomes, standing, team_scores
from cwm.game.pack import Pack
from cwm.game.records import Record, Step

MAX_NOTES = 20  # kept for each agent, since its own code may word each one differently


class Scored(Record):
    """A record read without its steps, which totals do not need and which take most of the time."""

    model_config = ConfigDict(extra="ignore")

    steps: list[Step] = Field(default_factory=list, validation_alias="")
    first_fallback: Any = None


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
    fallbacks: int = 0
    bill: Bill = field(default_factory=Bill)

    def __add__(self, other: Self) -> Self:
        return type(self)(**{key: value + vars(other)[key] for key, value in vars(self).items()})

    @property
    def score(self) -> float | None:
        """The share of points, with half for a draw. None in a game that nobody wins."""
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

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.games = 0
        self.capped = 0
        self.seats: dict[str, list[Totals]] = defaultdict(
            lambda: [Totals() for _ in range(pack.players)]
        )
        self.returns: dict[str, Series] = defaultdict(Series)
        self.bounds = math.inf, -math.inf  # the lowest and the highest return known to be possible
        # For opponents in alphabetical order: 1 if the first did better, 0.5 if as well, else 0.
        self.meetings: dict[tuple[str, str], Series] = defaultdict(Series)
        self.tiers: dict[str, set[str]] = defaultdict(set)
        self.first_forfeit: dict[str, str] = {}
        self.first_fallback: dict[str, str] = {}
        self.notes: dict[str, Counter[str]] = defaultdict(Counter)
        team_of = {seat: team for team in pack.teams for seat in team}
        self._opponents = [
            (one, other) for one, other in permutations(team_of, 2) if other not in team_of[one]
        ]

    def add(self, record: Record) -> None:
        names, deal = record.agents or [], record.seed or 0
        pack, ranked = self.pack, standing(record)
        results = outcomes(pack, ranked) if has_winners(pack) else [None]
        self.games += 1
        self.capped += bool(record.capped)
        self.allow(*record.returns)
        for seat, (name, outcome) in enumerate(zip(names, results, strict=True)):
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
                if usage.bill:
                    totals.bill += usage.bill
                totals.mismatches += usage.mismatches
                totals.fallbacks += usage.fallbacks
                for note, moves in (usage.notes or {}).items():
                    if note in self.notes[name] or len(self.notes[name]) < MAX_NOTES:
                        self.notes[name][note] += moves
                if usage.tier:
                    self.tiers[name].add(usage.tier)
        match getattr(record, "first_fallback", None):
            case {"seat": int(seat), "reason": str(reason)}:
                self.first_fallback.setdefault(names[seat], reason)
        scores = team_scores(pack, ranked)
        for one, other in self._opponents:
            if names[one] < names[other]:
                share = (scores[one] > scores[other]) + (scores[one] == scores[other]) / 2
                self.meetings[names[one], names[other]].add(deal, share)

    def allow(self, *returns: float) -> None:
        self.bounds = min(self.bounds[0], *returns), max(self.bounds[1], *returns)

    def totals(self, name: str) -> Totals:
        return sum(self.seats.get(name, []), Totals())

    def tier(self, name: str) -> str | None:
        """The slower tier, if the agent played on both."""
        return max(self.tiers.get(name, ()), default=None)


class Tally:
    """The results in every game, by its label."""

    def __init__(self, pack_of: Callable[[str, int], Pack]) -> None:
        """`pack_of` tells, from a label and a number of players, how that game is won."""
        self.by_game: dict[str, GameTally] = {}
        self._pack_of = pack_of

    def add(self, record: Record) -> None:
        if (label := label_in(record.id)) not in self.by_game:
            self.by_game[label] = GameTally(self._pack_of(label, len(record.returns)))
        self.by_game[label].add(record)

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
