"""How well a team did in one game: in wins where only winning counts, and else in return."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from cwm.analysis.games.archive import Played
from cwm.analysis.stats.estimates import Span
from cwm.game.outcome import has_winners, outcomes, team_scores
from cwm.game.pack import Pack


@dataclass(frozen=True)
class Yardstick:
    pack: Pack
    in_wins: bool
    spread: float = 1.0  # the standard deviation of a merit, by which the size of an effect is told
    span: Span = (0.0, 1.0)  # of the merits

    @classmethod
    def of(cls, pack: Pack, games: Sequence[Played]) -> Self:
        paid: dict[str, set[float]] = {"win": set(), "draw": set(), "loss": set()}
        for game in games:
            scores = team_scores(pack, game.returns)
            for outcome, score in zip(outcomes(pack, game.returns), scores, strict=True):
                paid[outcome].add(score)
        graded = len(paid["win"]) > 1 or (len(pack.teams) == 1 and len(paid["loss"]) > 1)
        stick = cls(pack, has_winners(pack) and not graded)
        merits = [stick.merit(game, team[0]) for game in games for team in pack.teams] or [0.0]
        span = stick.span if stick.in_wins else (min(merits), max(merits))
        return replace(stick, spread=statistics.pstdev(merits) or 1.0, span=span)

    def merit(self, game: Played, seat: int) -> float:
        """A share of first place, or a return less the mean of all teams that play each other."""
        if self.in_wins:
            return first_place(self.pack, game, seat)
        scores, teams = team_scores(self.pack, game.returns), self.pack.teams
        return scores[seat] - (statistics.fmean(scores[t[0]] for t in teams) if teams[1:] else 0)

    @property
    def room(self) -> tuple[float, float]:
        """How far the mean merit of a deal's teams can fall and rise, each playing it anew."""
        (lowest, highest), teams = self.span, len(self.pack.teams)
        if teams == 1:
            return highest - lowest, highest - lowest
        usual = self.in_wins / teams
        return usual - lowest, highest - usual

    def par(self, games: Sequence[Played]) -> float:
        """The mean merit of equal players."""
        teams = self.pack.teams
        return statistics.fmean([self.merit(game, t[0]) for game in games for t in teams] or [0])


def first_place(pack: Pack, game: Played, seat: int) -> float:
    """How much of first place the seat's team took, a tie being split."""
    found = outcomes(pack, game.returns)
    return 0 if found[seat] == "loss" else 1 / sum(found[team[0]] != "loss" for team in pack.teams)
