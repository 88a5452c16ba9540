"""What a designer should hear first. A finding needs proof that allows for all that was tried."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from cwm.analysis.advice import command_to_try
from cwm.analysis.games.archive import Played
from cwm.analysis.games.families import Family
from cwm.analysis.games.sample import Sample
from cwm.analysis.results import Finding
from cwm.analysis.stats.choices import FEWEST_DEALS, FEWEST_GAMES, LARGE, SMALL, Choice, Trial
from cwm.analysis.stats.course import ONE_SIDED, STEPS, Course
from cwm.analysis.stats.estimates import Estimate, mean, rate, share_of
from cwm.analysis.stats.openings import Race
from cwm.analysis.stats.reach import out_of_reach
from cwm.analysis.stats.yardstick import Yardstick, first_place
from cwm.analysis.words import kept_game, listed, number, quoted, share, side, win_rate
from cwm.game.outcome import has_winners, outcomes, team_scores
from cwm.report.text import counted

RISK = 0.01  # of each kind of finding here
# The share of a game, and how often its favourite must go on to win for it to be decided by then.
DECIDED = ((0.25, "a quarter of the way in", 0.8), (0.5, "halfway", 0.9))
FEWEST_CHOICES = 8  # in a game that can have an early part
LITTLE_SKILL = 0.3  # of the way from an even score to winning always


@dataclass(frozen=True)
class Evidence:
    sample: Sample
    skilled: list[Played]
    stick: Yardstick
    choices: list[Choice]
    race: Race
    course: Course | None

    @property
    def rivals(self) -> bool:
        return len(self.sample.pack.teams) > 1

    def finding(
        self,
        kind: str,
        subject: str,
        words: tuple[str, str],
        weight: float,
        estimate: Estimate,
        game: Played,
        family: Family | None = None,
    ) -> Finding:
        return Finding(
            kind=kind,
            subject=subject,
            text=" ".join(words),
            headline=words[0],
            weight=round(weight, 3),
            estimate=estimate,
            game=kept_game(self.sample.file, game.id),
            to_try=command_to_try(self.sample.pack, family) if family else None,
        )

    def typical(self, wanted: Callable[[Played], object] = lambda game: True) -> Played:
        """The one of middling length among the skilled games that are `wanted`."""
        games = list(filter(wanted, self.skilled)) or self.skilled
        return sorted(games, key=lambda game: len(game.moves))[len(games) // 2]

    def result(self, change: Estimate) -> str:
        """What a team gets that differs by `change` from equal players."""
        if self.stick.in_wins:
            return f"wins {share(win_rate(change, self.stick.par(self.skilled)))} of games"
        return f"scores {number(change)} a game, next to a player who chooses freely"

    @property
    def usual(self) -> str:
        return f", where an even share is {self.stick.par(self.skilled):.0%}" * self.stick.in_wins


def findings(evidence: Evidence) -> list[Finding]:
    """Weightiest first. A broken card comes before the imbalances that it may cause."""
    if not evidence.skilled:
        return []
    of_moves = _dominant, _unused, _out_of_reach, _opening
    finders = *of_moves, _seat, _stalls, _difficulty, _early, _runaway, _luck
    return sorted((f for find in finders for f in find(evidence)), key=lambda f: -f.weight)


def open_questions(evidence: Evidence, found: Sequence[Finding]) -> list[str]:
    """Each ends the sentence "More games are needed to tell ..."."""
    if len(evidence.skilled) < FEWEST_GAMES:
        played = counted(len(evidence.skilled), "game")
        return [f"anything about balance or the moves: {played} of skilled play ended"]
    questions, limit = [], LARGE * evidence.stick.spread
    edges = [_edge(evidence, team[0]) for team in evidence.sample.pack.teams if evidence.rivals]
    if all(f.kind != "seat" for f in found) and not all(
        edge.below(limit) and edge.above(-limit) for edge in edges
    ):
        questions.append("whether a seat has an edge")
    settled = {finding.subject for finding in found}
    undecided = [c for c in evidence.choices if c.verdict == "open" and c.name not in settled]
    strong = [c for c in undecided if c.favoured or c.beats_skill]
    weak = [c for c in undecided if c.neglected and c not in strong]
    for group, doubt in ((strong, "too strong"), (weak, "worth taking")):
        if names := [quoted(choice.name) for choice in group]:
            questions.append(f"whether {listed(names)} {'are' if names[1:] else 'is'} {doubt}")
    if evidence.race.alike and (names := [quoted(e.move) for e in evidence.race.contenders])[1:]:
        questions.append(f"which of {listed(names)} is the best opening, if any is")
    return questions


def _dominant(evidence: Evidence) -> Iterator[Finding]:
    flagged = [choice for choice in evidence.choices if choice.verdict == "dominant"]
    for choice in flagged:
        if any(other.members < choice.members for other in flagged):
            continue
        barred, always = choice.trials["barred"], choice.trials["always"]
        facts = [f"Skilled players take it {_taken(choice)}."]
        if (stages := choice.prime) and not choice.crowds_out:
            prime = sum(choice.taken[stages]) / sum(choice.offered[stages])
            when = "After the first" if stages.start else "Until the last"
            facts.append(f"{when} third of a game they take it on {prime:.0%}.")
        if barred.change and len(barred.changes) >= FEWEST_DEALS:
            result = evidence.result(barred.change)
            facts.append(f"A player who may not take it {result}{evidence.usual}.")
        if always.change and len(always.changes) >= FEWEST_DEALS:
            facts.append(f"A player who grabs it at every chance {evidence.result(always.change)}.")
        proof: Trial = barred if -barred.size > always.size else always
        assert proof.change

        def showing(game: Played, choice: Choice = choice) -> tuple[float, int]:
            uses = zip(choice.uses[game], evidence.sample.pack.teams, strict=True)
            return max(
                (evidence.stick.merit(game, team[0]) * any(use.taken), sum(use.taken))
                for use, team in uses
            )

        words = f"{quoted(choice.name)} is too strong.", " ".join(facts)
        weight = 2 + abs(proof.size) * choice.take_rate.value
        game = max(choice.uses, key=showing)
        yield evidence.finding(
            "dominant", choice.name, words, weight, proof.change, game, choice.family
        )


def _unused(evidence: Evidence) -> Iterator[Finding]:
    flagged = [choice for choice in evidence.choices if choice.verdict == "unused"]
    for choice in flagged:
        if any(other.members > choice.members for other in flagged):
            continue
        barred, always = choice.trials["barred"].change, choice.trials["always"].change
        assert barred and always
        facts = (
            f"Skilled players take it {_taken(choice)}. A player who may not take it still"
            f" {evidence.result(barred)}{evidence.usual}. One who grabs it at every chance"
            f" {evidence.result(always)}."
        )

        def passed_over(game: Played, choice: Choice = choice) -> tuple[int, int]:
            uses = choice.uses[game]
            return -sum(sum(u.taken) for u in uses), sum(sum(u.offered) for u in uses)

        words = f"{quoted(choice.name)} is hardly ever worth taking.", facts
        neglect = 1 - choice.take_rate.value / choice.blind_rate
        weight = _weight_of_unused(evidence, choice.family) * neglect / (1 + choice.follows)
        game = max(choice.uses, key=passed_over)
        yield evidence.finding(
            "unused", choice.name, words, weight, choice.take_rate, game, choice.family
        )


def _out_of_reach(evidence: Evidence) -> Iterator[Finding]:
    sample = evidence.sample
    met = {name for game in sample.random() for move in game.moves for name in move.menu}
    judged = {choice.name for choice in evidence.choices if choice.verdict == "unused"}
    for card in out_of_reach(evidence.skilled, met | sample.usual_moves):
        if card.name in judged:
            continue
        facts = (
            f"It is on offer at all in only {share(card.offered)} of skilled games, and is taken in"
            f" {share(card.taken)}. Moves like it, such as {quoted(card.peer)}, come up in most."
        )
        words = f"{quoted(card.name)} is hardly ever within reach.", facts
        weight, game = _weight_of_unused(evidence, card.family), evidence.typical()
        yield evidence.finding("unused", card.name, words, weight, card.taken, game, card.family)


def _weight_of_unused(evidence: Evidence, family: Family) -> float:
    """Most for the move that the designer has just changed."""
    return 1.9 if evidence.sample.asks_about(family) else 0.5


def _taken(choice: Choice) -> str:
    return (
        f"on {share(choice.take_rate)} of the turns when they can; a random player would on"
        f" {choice.blind_rate:.0%}"
    )


def _edge(evidence: Evidence, seat: int, risk: float = 0.05) -> Estimate:
    stick = evidence.stick
    par = stick.par(evidence.skilled)
    edges = [stick.merit(game, seat) - par for game in evidence.skilled]
    return mean(edges, (stick.span[0] - par, stick.span[1] - par), risk)


def _seat(evidence: Evidence) -> Iterator[Finding]:
    if not evidence.rivals:
        return
    teams, stick = evidence.sample.pack.teams, evidence.stick
    risk = RISK / (len(teams) if teams[2:] else 1)
    edges = {tuple(team): _edge(evidence, team[0], risk) for team in teams}
    sure = [team for team, edge in edges.items() if edge.above(0) or (edge.below(0) and teams[2:])]
    team = max(sure, key=lambda team: abs(edges[team].value), default=None)
    if team is None or abs(edges[team].value) < SMALL / 2 * stick.spread:
        return
    edge, par = _edge(evidence, team[0]), stick.par(evidence.skilled)
    starts = all(game.moves and game.moves[0].seat in team for game in evidence.skilled)
    headline = f"{side(team)}{', who moves first,' * starts} "
    headline += "has an edge." if edge.value > 0 else "is at a disadvantage."
    games = counted(len(evidence.skilled), "game")
    if stick.in_wins:
        facts = (
            f"Between equal players that seat wins {share(win_rate(edge, par))} of {games}, where"
            f" an even share is {par:.0%}. A tie counts as part of a win."
        )
    else:
        facts = (
            f"Between equal players that seat scores {number(edge)} a game next to the table's"
            f" average, over {games}."
        )
    game = evidence.typical(lambda game: (stick.merit(game, team[0]) - par) * edge.value > 0)
    weight = 0.6 + min(abs(edge.value) / stick.spread, 1)
    yield evidence.finding("seat", side(team).lower(), (headline, facts), weight, edge, game)


def _stalls(evidence: Evidence) -> Iterator[Finding]:
    pack, games = evidence.sample.pack, evidence.skilled
    capped = [game.capped for game in games]
    if rate(capped, RISK).above(0.02) and sum(capped) > 1:
        facts = f"{share(rate(capped))} of skilled games were still going on at the turn cap."
        game = evidence.typical(lambda game: game.capped)
        words, weight = ("Games can stall.", facts), 1 + statistics.fmean(capped)
        yield evidence.finding("stall", "the turn cap", words, weight, rate(capped), game)

    def drawn(game: Played) -> bool:
        return not game.capped and "draw" in outcomes(pack, game.returns)

    if rate(draws := list(map(drawn, games)), RISK).above(0.5):
        words = "Most games are drawn.", f"{share(rate(draws))} of skilled games end in a tie."
        weight = statistics.fmean(draws)
        yield evidence.finding("draws", "ties", words, weight, rate(draws), evidence.typical(drawn))


def _difficulty(evidence: Evidence) -> Iterator[Finding]:
    pack = evidence.sample.pack
    if evidence.rivals or not has_winners(pack):
        return
    won = [first_place(pack, game, 0) for game in evidence.skilled]
    easy = rate(won, RISK).above(0.9)
    if easy or rate(won, RISK).below(0.1):
        headline = f"Skilled players {'nearly always' if easy else 'hardly ever'} win."
        words = headline, f"They won {share(rate(won))} of {counted(len(won), 'game')}."
        game = evidence.typical(lambda game: first_place(pack, game, 0) == easy)
        yield evidence.finding("difficulty", "the goal", words, 1.0, rate(won), game)


def _early(evidence: Evidence) -> Iterator[Finding]:
    course, games = evidence.course, evidence.skilled
    if not (course and course.favourite_wins):
        return
    choices = statistics.fmean(sum(len(move.menu) > 1 for move in game.moves) for game in games)
    if choices < FEWEST_CHOICES or course.favourite_wins[0].value > DECIDED[0][2]:
        return  # the seat decides it, which is a finding of its own
    lopsided = {example.id for example in course.examples if example.title == ONE_SIDED}
    game = evidence.typical(lambda game: game.id in lopsided)
    for part, when, mark in DECIDED:
        wins = course.favourite_wins[int(part * STEPS)]
        if share_of(wins.value, len(games), RISK).above(mark):
            facts = (
                f"The side that stands best {when} goes on to win {share(wins)} of skilled games."
            )
            words, weight = ("Games are decided early.", facts), wins.value - part / 2
            yield evidence.finding("early", f"the game {when}", words, weight, wins, game)
            return


def _runaway(evidence: Evidence) -> Iterator[Finding]:
    """Only a game that scores on the way has a leader, who must also gain most from then on."""
    pack, led = evidence.sample.pack, {}
    for game in evidence.skilled if evidence.rivals else ():
        if "win" in (halfway := outcomes(pack, game.halfway)):
            seat = halfway.index("win")
            later = [end - half for end, half in zip(game.returns, game.halfway, strict=True)]
            gains = team_scores(pack, later)
            led[game] = gains[seat] > statistics.fmean(gains), first_place(pack, game, seat)
    if len(led) < max(FEWEST_GAMES, len(evidence.skilled) / 2):
        return
    gained, won = map(list, zip(*led.values(), strict=True))
    if rate(gained, RISK).above(0.65) and rate(won, RISK).above(0.8):
        facts = (
            f"Whoever leads on points halfway also scores more than the rest from then on in"
            f" {share(rate(gained))} of skilled games, and wins {share(rate(won))} of them."
        )
        game = evidence.typical(lambda game: led.get(game) == (True, 1))
        words = "The leader runs away.", facts
        yield evidence.finding("runaway", "the leader", words, rate(won).value, rate(won), game)


def _luck(evidence: Evidence) -> Iterator[Finding]:
    sample, stick = evidence.sample, evidence.stick
    deals, teams = sample.ladder(sample.against_random), sample.pack.teams
    failed = any(usage.fallbacks for deal in deals for game in deal for usage in game.usage)
    if not (evidence.rivals and deals) or failed:
        return
    seated = [(game, team[0]) for deal in deals for game, team in zip(deal, teams, strict=True)]
    wins = [first_place(sample.pack, game, seat) for game, seat in seated]
    even = 1 / len(teams)
    small = stick.in_wins or statistics.fmean(stick.merit(*each) for each in seated) < (
        LARGE * stick.spread
    )
    if small and rate(wins, 2 * RISK).below(even + LITTLE_SKILL * (1 - even)):
        facts = (
            f"The skilled player wins only {share(rate(wins))} of games against random moves, where"
            f" an even share is {even:.0%}. Either luck decides, or the game is beyond this search."
        )
        game = min(seated, key=lambda each: first_place(sample.pack, *each))[0]
        words = "Skill counts for little.", facts
        yield evidence.finding("luck", "skill", words, 0.9, rate(wins), game)


def _opening(evidence: Evidence) -> Iterator[Finding]:
    race, stick = evidence.race, evidence.stick
    if not (race.alike and len(race.contenders) == 1):
        return
    best, runner_up = race.entries[0], max(race.entries[1:], key=lambda entry: entry.value)
    results = [
        rate(e.merits) if stick.in_wins else mean(e.merits, stick.span) for e in (best, runner_up)
    ]
    got, other = map(share if stick.in_wins else number, results)
    facts = (
        f"Whoever opens with it {f'wins {got} of games' if stick.in_wins else f'gets {got}'}."
        f" The next best, {quoted(runner_up.move)}, gives {other}."
    )
    game = max(best.results, key=lambda each: stick.merit(*each))[0]
    words = f"{quoted(best.move)} is the best opening.", facts
    weight = 0.55 * min((best.value - runner_up.value) / stick.spread + 0.5, 1)
    yield evidence.finding("opening", best.move, words, weight, results[0], game)
