"""How skilled players use each family of moves: how often it is on offer, and when it is taken.

The unit is a turn, which is a seat's decisions until another seat decides. So it makes no
difference in which order a player does the things of one turn. Turns with next to nothing at
stake, as when the game is decided, are left out: there a player takes anything.
"""

import functools
import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from cwm.analysis.games.archive import Move, Played
from cwm.analysis.games.families import Family, families_of
from cwm.game.pack import Pack

STAGES = 3  # early, middle and late
MAX_FAMILIES = 80
IDLE = 0.05  # of the game's mean stakes


@dataclass
class Use:
    """One team's use of one family in one game. Only decisions that offer other moves too count."""

    offered: list[int] = field(default_factory=lambda: [0] * STAGES)  # turns
    taken: list[int] = field(default_factory=lambda: [0] * STAGES)
    blind: float = 0.0  # the turns in which random picks would have taken it
    ousted: int = 0  # other moves that were on offer when it was taken, and were lost by that
    ousted_alike: int = 0  # those of them that have its verb, as the other cards to buy
    forced: int = 0  # turns in which it was made for want of any other move
    first_taken: int | None = None  # steps of the game
    first_passed: int | None = None

    @property
    def first_offered(self) -> int | None:
        steps = (self.first_taken, self.first_passed)
        return min((step for step in steps if step is not None), default=None)


class Uses:
    """Takes skilled games in as they come, and looks at each once."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._team_of = {seat: n for n, team in enumerate(pack.teams) for seat in team}
        self._turns: dict[Played, list[list[Move]]] = {}
        self._idle: dict[Played, float] = {}
        self._uses: dict[tuple[Played, Family], list[Use]] = {}
        self._weight: Counter[Family] = Counter()
        self._members: dict[Family, set[str]] = defaultdict(set)

    def families(self, games: Sequence[Played]) -> dict[Family, frozenset[str]]:
        """Those that matter most in these games and the earlier ones, each with its moves."""
        for game in games:
            if game not in self._turns:
                self._take_in(game)
        distinct: dict[frozenset[str], Family] = {}
        ranked = sorted(self._weight, key=lambda f: (-self._weight[f], not f.move, not f.noun, f))
        for family in ranked:
            distinct.setdefault(frozenset(self._members[family]), family)
            if len(distinct) == MAX_FAMILIES:
                break
        return {family: members for members, family in distinct.items()}

    def of(self, game: Played, family: Family) -> list[Use]:
        """By team."""
        if (game, family) not in self._uses:
            self._uses[game, family] = self._count(game, family)
        return self._uses[game, family]

    def _take_in(self, game: Played) -> None:
        stakes = [move.stakes for move in game.moves if move.stakes is not None]
        self._idle[game] = IDLE * statistics.fmean(stakes or [0])
        by_seat = itertools.groupby(game.moves, lambda move: move.seat)
        alone = self._pack.players == 1  # nobody ends its turns, so each decision is one
        self._turns[game] = [[m] for m in game.moves] if alone else [[*ms] for _, ms in by_seat]
        for menu, times in Counter(move.menu for move in game.moves).items():
            for family, count in _counts(menu).items():
                if count < len(menu):
                    self._weight[family] += times
        for move in game.moves:
            for family in families_of(move.name):
                if _counts(move.menu)[family] < len(move.menu):
                    self._weight[family] += 10  # what is snapped up is seldom on offer
        for name in {name for move in game.moves for name in move.menu}:
            for family in families_of(name):
                self._members[family].add(name)

    def _count(self, game: Played, family: Family) -> list[Use]:
        uses, turns = [Use() for _ in self._pack.teams], self._turns[game]
        kind = Family(verb="".join(family.words[:1]))
        for number, turn in enumerate(turns):
            offers = [move for move in turn if 0 < _counts(move.menu)[family] < len(move.menu)]
            use, stage = uses[self._team_of[turn[0].seat]], STAGES * number // len(turns)
            use.forced += any(_counts(move.menu)[family] == len(move.menu) for move in turn)
            if not offers:
                continue
            missed, rivals = 1.0, set[str]()
            for move in offers:
                missed *= 1 - _counts(move.menu)[family] / len(move.menu)
                if not family.holds(move.name):
                    use.first_passed = move.step if use.first_passed is None else use.first_passed
                    continue
                use.first_taken = move.step if use.first_taken is None else use.first_taken
                rivals.update(name for name in move.menu if not family.holds(name))
            if all(move.stakes is not None and move.stakes < self._idle[game] for move in offers):
                continue
            use.offered[stage] += 1
            use.taken[stage] += bool(rivals)
            use.blind += 1 - missed
            after = itertools.takewhile(lambda move: not family.holds(move.name), reversed(turn))
            still_offered = {name for move in after for name in move.menu}
            ousted = rivals - still_offered - {move.name for move in turn}
            use.ousted += len(ousted)
            use.ousted_alike += sum(map(kind.holds, ousted))
        return uses


@functools.lru_cache(maxsize=4096)
def _counts(menu: tuple[str, ...]) -> Counter[Family]:
    return Counter(family for name in menu for family in families_of(name))
