"""Sum a sample up: the findings, and the figures on balance, moves, openings and depth."""

import statistics
from collections import Counter
from dataclasses import dataclass

from cwm.analysis.findings import Evidence, findings, open_questions
from cwm.analysis.games.archive import Played
from cwm.analysis.games.players import Player
from cwm.analysis.games.sample import Levels, Sample
from cwm.analysis.results import Analysis, Choice, Opening, Play, Restricted, Rung, Seat, Unchosen
from cwm.analysis.stats import choices
from cwm.analysis.stats.course import course_of
from cwm.analysis.stats.estimates import Estimate, Span, mean, rate
from cwm.analysis.stats.openings import Race, race_openings
from cwm.analysis.stats.uses import Uses
from cwm.analysis.stats.yardstick import Yardstick, first_place
from cwm.game.outcome import has_winners, outcomes, team_scores
from cwm.game.pack import Pack
from cwm.referees.source import referee_caveats
from cwm.report.caveats import capped_games, failures
from cwm.report.text import counted
from cwm.runtime.searcher import NETWORK_FAILED

USEFUL_GAMES = 40  # of skilled play: with as many, the usual time was enough
_HURRIED = (
    "The machine was busy, so the player got under half of its training and may misjudge moves."
    " Run the same command again when it is quiet."
)
_VERDICTS = ["dominant", "unused"]  # listed first


@dataclass(frozen=True)
class Study:
    analysis: Analysis
    evidence: Evidence  # what it rests on


def summarize(sample: Sample, uses: Uses, player: Player) -> Study:
    pack, solution = sample.pack, sample.solution
    games, skilled, random = list(sample.games.values()), sample.skilled(), sample.random()
    stick = Yardstick.of(pack, skilled + random)
    evidence = Evidence(
        sample,
        skilled,
        stick,
        choices.weigh_choices(sample, uses, stick),
        race_openings(sample, stick),
        course_of(pack, skilled),
    )
    found = findings(evidence)
    unused = {finding.subject for finding in found if finding.kind == "unused"}
    usages = [usage for game in games for usage in game.usage]
    capped = sum(game.capped for game in games)
    fallbacks = sum(usage.fallbacks for usage in usages)
    mismatches = sum(usage.mismatches for usage in usages)
    notes = sum((Counter(usage.notes) for usage in usages), Counter[str]())
    first = next(filter(None, (game.first_fallback for game in games)), None)
    returns = [value for game in games for value in game.returns] or [0.0]
    span = min(returns), max(returns)
    analysis = Analysis(
        game=pack.label,
        options=pack.options,
        findings=found,
        open_questions=open_questions(evidence, found),
        players=pack.players,
        teams=pack.teams,
        cooperative=pack.cooperative,
        tier="compiled" if any(usage.tier == "compiled" for usage in usages) else "python",
        seed=sample.seed,
        simulations=sample.simulations,
        network=pack.network is not None and NETWORK_FAILED not in notes,
        trained_seconds=player.trained,
        measure="wins" if stick.in_wins else "return",
        par=stick.par(skilled),
        skilled=_play(skilled, pack, span),
        random=_play(random, pack, span),
        choices=sorted((_choice(c, c.name in unused) for c in evidence.choices), key=_weight),
        course=evidence.course,
        openings=_openings(evidence.race, pack, span),
        never_chosen=_never_chosen(skilled),
        ladder=[rung for levels in sample.rungs if (rung := _rung(sample, levels, span))],
        against_random=_rung(sample, sample.against_random, span),
        exploitability=solution.exploitability if solution else None,
        game_value=solution.game_value if solution else None,
        records=str(sample.file),
        games=len(games),
        planned=sample.planned,
        cut_short=sample.cut_short,
        capped=capped,
        fallbacks=fallbacks,
        mismatches=mismatches,
        notes=notes,
        caveats=[
            *failures("Skilled play", fallbacks, first, notes),
            *[f"No player could be trained. {player.problem}"] * bool(player.problem),
            *[_HURRIED] * player.hurried,
            *_disagreements(mismatches),
            *capped_games(capped, len(games)),
            *_shortfall(sample, len(skilled)),
            *referee_caveats(pack),
        ],
    )
    return Study(analysis, evidence)


def _disagreements(mismatches: int) -> list[str]:
    if not mismatches:
        return []
    moves = counted(mismatches, "move")
    return [f"At {moves} the model disagreed with what a player saw. Run `cwm check`."]


def _shortfall(sample: Sample, played: int) -> list[str]:
    if not sample.cut_short or (sample.usual_size and played >= USEFUL_GAMES):
        return []
    done = f"after {played:,} of {counted(sample.planned, 'game')} of skilled play"
    if played == sample.planned:
        done = "before the last of the other experiments"
    needed = "More games are needed. " * (played < sample.planned / 2)
    return [
        f"The time ran out {done}, and games under way were dropped. {needed}Raise --seconds, or"
        " run the same command again to play on."
    ]


def _play(games: list[Played], pack: Pack, span: Span) -> Play:
    if not games:
        return Play()
    results = [outcomes(pack, game.returns) for game in games]
    lengths = [len(game.moves) for game in games]
    widths = [[len(move.menu) for move in game.moves] for game in games]
    seats = [
        Seat(
            seat=seat,
            win_rate=rate([result[seat] == "win" for result in results])
            if has_winners(pack)
            else None,
            mean_return=mean([game.returns[seat] for game in games], span),
        )
        for seat in range(pack.players)
    ]
    return Play(
        games=len(games),
        capped=sum(game.capped for game in games),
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


def _choice(choice: choices.Choice, unused: bool) -> Choice:
    restricted = {
        mode: Restricted(games=len(trial.games), deals=len(trial.changes), change=trial.change)
        for mode, trial in choice.trials.items()
        if trial.change and len(trial.changes) >= choices.FEWEST_DEALS
    }
    return Choice(
        name=choice.name,
        moves=len(choice.members),
        verdict="unused" if unused else choice.verdict,
        offered=sum(choice.offered),
        taken=sum(choice.taken),
        take_rate=choice.take_rate,
        offered_by_stage=choice.offered,
        taken_by_stage=choice.taken,
        blind_rate=choice.blind_rate,
        barred=restricted.get("barred"),
        always=restricted.get("always"),
    )


def _weight(choice: Choice) -> tuple[int, int]:
    return [*_VERDICTS, choice.verdict].index(choice.verdict), -choice.offered


def _openings(race: Race, pack: Pack, span: Span) -> list[Opening]:
    contenders = {entry.move for entry in race.contenders}
    return [
        Opening(
            move=entry.move,
            games=len(entry.results),
            score=_score(entry.results, pack),
            mean_return=mean([team_scores(pack, g.returns)[n] for g, n in entry.results], span),
            contender=entry.move in contenders,
        )
        for entry in race.entries
        if entry.results
    ]


def _never_chosen(games: list[Played]) -> list[Unchosen]:
    offered = Counter(name for game in games for move in game.moves for name in move.menu)
    chosen = {move.name for game in games for move in game.moves}
    return [Unchosen(move=m, offered=n) for m, n in offered.most_common() if m not in chosen]


def _rung(sample: Sample, levels: Levels, span: Span) -> Rung | None:
    pack = sample.pack
    seats = [team[0] for team in pack.teams]
    seated = [list(zip(deal, seats, strict=True)) for deal in sample.ladder(levels)]
    if not seated:
        return None
    results = [result for deal in seated for result in deal]
    by_deal = [
        statistics.fmean(team_scores(pack, r.returns)[seat] for r, seat in deal) for deal in seated
    ]
    return Rung(
        simulations=levels[0],
        against=levels[1],
        games=len(results),
        score=_score(results, pack),
        mean_return=mean(by_deal, span),
    )


def _score(results: list[tuple[Played, int]], pack: Pack) -> Estimate | None:
    return rate([first_place(pack, *result) for result in results]) if has_winners(pack) else None
