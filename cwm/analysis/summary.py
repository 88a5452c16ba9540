"""What a designer wants to know of a game: balance, length, openings and depth."""

import statistics
from collections import Counter, defaultdict
from typing import Literal

from pydantic import BaseModel

from cwm.analysis.estimates import Estimate, Span, mean, rate
from cwm.analysis.sample import Played, Sample
from cwm.game.code import Options
from cwm.game.contract import Tier
from cwm.game.outcome import has_winners, outcomes, team_scores
from cwm.game.pack import Pack
from cwm.game.records import Record
from cwm.game.settings import Teams
from cwm.referees.source import referee_caveats
from cwm.report.caveats import capped_games, failures
from cwm.report.text import counted


class Seat(BaseModel):
    seat: int
    win_rate: Estimate | None  # None in a game that nobody wins, like every rate and score below
    mean_return: Estimate


class Play(BaseModel):
    """Games between equal players. Lengths count the players' moves, not chance."""

    games: int
    capped: int  # those that ended at the turn cap
    seats: list[Seat]
    draw_rate: Estimate | None
    length: Estimate
    lengths: dict[int, int]  # how many games had each
    branching: Estimate  # legal moves at a decision, averaged over each game
    most_moves: int
    branching_by_move: list[float]


class Opening(BaseModel):
    move: str
    games: int
    score: Estimate | None  # the opener's share of first place
    mean_return: Estimate


class Unchosen(BaseModel):
    move: str
    offered: int  # decisions at which it was legal


class Rung(BaseModel):
    """One team with `simulations` a move against any others with `against`; 0 is random play."""

    simulations: int
    against: int
    games: int
    score: Estimate | None
    mean_return: Estimate


class Analysis(BaseModel):
    format: Literal[1] = 1
    game: str  # with the options that are not at their default
    options: Options
    players: int
    teams: Teams  # without any, each seat is its own
    cooperative: bool
    tier: Tier
    seed: int
    simulations: int
    skilled: Play
    random: Play
    openings: list[Opening]  # best first
    never_chosen: list[Unchosen]  # most often offered first
    ladder: list[Rung]
    exploitability: float | None  # of the equilibrium policy, where the game could be solved
    game_value: float | None  # player 0's return under that policy
    planned: int  # games in each experiment
    cut_short: bool  # the time ran out before they were all played
    capped: int  # over all experiments, like the next three
    fallbacks: int  # moves played at random or by a stand-in, because something failed
    mismatches: int
    notes: dict[str, int]  # what went wrong, with the number of moves that it touched
    caveats: list[str]  # what to know before trusting the figures


def summarize(pack: Pack, sample: Sample, *, seed: int) -> Analysis:
    solution = sample.solution
    records = list(sample.records())
    usages = [usage for record in records for usage in record.usage or ()]
    capped = sum(bool(record.capped) for record in records)
    fallbacks = sum(usage.fallbacks for usage in usages)
    mismatches = sum(usage.mismatches for usage in usages)
    notes = sum((Counter(usage.notes) for usage in usages), Counter[str]())
    first = next(filter(None, (getattr(r, "first_fallback", None) for r in records)), None)
    span = min(min(r.returns) for r in records), max(max(r.returns) for r in records)
    return Analysis(
        game=pack.label,
        options=pack.options,
        players=pack.players,
        teams=pack.teams,
        cooperative=pack.cooperative,
        tier=sample.tier,
        seed=seed,
        simulations=sample.simulations,
        skilled=_play(sample.skilled, pack, span),
        random=_play(sample.random, pack, span),
        openings=_openings(sample.openings, pack, span),
        never_chosen=_never_chosen(sample.skilled),
        ladder=[_rung(*levels, deals, pack, span) for levels, deals in sample.ladder.items()],
        exploitability=solution.exploitability if solution else None,
        game_value=solution.game_value if solution else None,
        planned=sample.planned,
        cut_short=sample.cut_short,
        capped=capped,
        fallbacks=fallbacks,
        mismatches=mismatches,
        notes=notes,
        caveats=[
            *failures("Skilled play", fallbacks, first and first["reason"], notes),
            *_disagreements(mismatches),
            *capped_games(capped, len(records)),
            *_shortfall(sample),
            *referee_caveats(pack),
        ],
    )


def _disagreements(mismatches: int) -> list[str]:
    if not mismatches:
        return []
    moves = counted(mismatches, "move")
    return [f"At {moves} the model disagreed with what a player saw. Run `cwm check`."]


def _shortfall(sample: Sample) -> list[str]:
    if not sample.cut_short:
        return []
    return [
        f"The time ran out after {len(sample.skilled):,} of {counted(sample.planned, 'game')} of"
        " skilled play, and the game under way was dropped. Raise --seconds for the rest."
    ]


def _play(games: list[Played], pack: Pack, span: Span) -> Play:
    results = [outcomes(pack, game.record.returns) for game in games]
    lengths = [len(game.moves) for game in games]
    widths = [[len(legal) for legal in game.offered] for game in games]
    seats = [
        Seat(
            seat=seat,
            win_rate=rate([result[seat] == "win" for result in results])
            if has_winners(pack)
            else None,
            mean_return=mean([game.record.returns[seat] for game in games], span),
        )
        for seat in range(pack.players)
    ]
    return Play(
        games=len(games),
        capped=sum(bool(game.record.capped) for game in games),
        seats=seats,
        draw_rate=rate(["draw" in result for result in results]) if len(pack.teams) > 1 else None,
        length=mean(lengths),
        lengths=dict(sorted(Counter(lengths).items())),
        branching=mean([statistics.fmean(game or [0]) for game in widths]),
        most_moves=max(max(game, default=0) for game in widths),
        branching_by_move=[
            statistics.fmean(game[move] for game in widths if move < len(game))
            for move in range(max(lengths))
        ],
    )


def _openings(games: list[Played], pack: Pack, span: Span) -> list[Opening]:
    tried: dict[str, list[tuple[Record, int]]] = defaultdict(list)
    for game in games:
        for legal, (seat, move) in zip(game.offered, game.moves, strict=True):
            if len(legal) > 1:
                tried[move].append((game.record, seat))
                break
    openings = [
        Opening(
            move=move,
            games=len(results),
            score=_score(results, pack),
            mean_return=mean([team_scores(pack, r.returns)[seat] for r, seat in results], span),
        )
        for move, results in tried.items()
    ]
    return sorted(openings, key=lambda o: (-o.mean_return.value, -o.games, o.move))


def _never_chosen(games: list[Played]) -> list[Unchosen]:
    offered = Counter(move for game in games for legal in game.offered for move in legal)
    chosen = {move for game in games for _, move in game.moves}
    return [Unchosen(move=m, offered=n) for m, n in offered.most_common() if m not in chosen]


def _rung(
    simulations: int, against: int, deals: list[list[Record]], pack: Pack, span: Span
) -> Rung:
    seats = [team[0] for team in pack.teams]
    seated = [list(zip(deal, seats, strict=True)) for deal in deals]
    results = [result for deal in seated for result in deal]
    by_deal = [
        statistics.fmean(team_scores(pack, r.returns)[seat] for r, seat in deal) for deal in seated
    ]
    return Rung(
        simulations=simulations,
        against=against,
        games=len(results),
        score=_score(results, pack),
        mean_return=mean(by_deal, span),
    )


def _score(results: list[tuple[Record, int]], pack: Pack) -> Estimate | None:
    """How much of first place each given seat's team took, a tie being split."""

    def share(record: Record, seat: int) -> float:
        found = outcomes(pack, record.returns)
        return 0 if found[seat] == "loss" else 1 / sum(found[t[0]] != "loss" for t in pack.teams)

    return rate([share(*result) for result in results]) if has_winners(pack) else None
