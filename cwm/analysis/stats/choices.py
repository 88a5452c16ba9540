"""What each family of moves is worth, by restricted play, and whether it is dominant or unused.

Who wins with a card says little, since the leader buys more. So each skilled game is played
again with one team restricted, from the first move that the restriction changes. Where it
changes none, the game would be the same, and that result costs nothing.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

from cwm.analysis.games.archive import Played
from cwm.analysis.games.families import Family
from cwm.analysis.games.orders import Assignment, Mode, Restriction
from cwm.analysis.games.sample import Sample, restricted_id
from cwm.analysis.stats.estimates import Estimate, mean, share_of, surely_positive
from cwm.analysis.stats.uses import STAGES, Use, Uses
from cwm.analysis.stats.yardstick import Yardstick

Verdict = Literal["dominant", "unused", "fair", "open"]

SUSPECTS_RISK = 0.02  # of a false verdict, shared among the families whose use is suspect
OTHERS_RISK = 0.01  # shared among all families
# Sizes, in standard deviations of a result. Between two players, 0.2 is ten games in a hundred.
HUGE, LARGE, SMALL = 0.4, 0.2, 0.1
FEWEST_GAMES = 8  # that offer a family, for it to be suspected
FEWEST_DEALS = 4  # for a restriction's result to be shown
ENOUGH_GAMES = 24  # for it to be called fair
MOSTLY, AT_EVERY_STAGE, RARELY = 0.7, 0.6, 0.1  # shares of the turns that offer it
EARLY_SHARE = 0.15  # of its offers: the goal of a game comes within reach only later
FOCUS = 8  # times the games, for a move that a changed option names
SNAPPED_UP, FROM_THE_START = 0.8, 0.25  # as MOSTLY and EARLY_SHARE, for two thirds of a game
AT_HAND, SOLD_OUT = 0.45, 0.05  # shares of the early turns, and of its offers that come late
FEWEST_RIVALS = 2  # cards of its kind that a player gives up for it
STAGE_SHARE = 0.1  # of its offers, for a stage to count
DOING_NOTHING = frozenset(["nothing", "none", "pass", "skip", "decline", "end", "done"])


@dataclass
class Trial:
    """One restriction, over the skilled games in order, as far as they have been played again."""

    spread: float
    room: tuple[float, float]  # the most that a deal's merit can fall and rise
    changes: list[float] = field(default_factory=list)  # in merit, by deal: a mean over the teams
    games: list[Played] = field(default_factory=list)  # that were played for it
    waiting: list[list[tuple[Played, int, Restriction]]] = field(default_factory=list)  # by deal

    @cached_property
    def change(self) -> Estimate | None:
        if not self.changes:
            return None
        reach = max(self.spread, *map(abs, self.changes))
        return mean(self.changes, (-reach, reach))

    @property
    def size(self) -> float:
        return self.change.value / self.spread if self.change else 0.0

    def within(self, low: float, high: float) -> bool:
        """Whether its size is known to lie between these."""
        change = self.change
        return bool(change and change.above(low * self.spread) and change.below(high * self.spread))

    def known_to(self, size: float) -> bool:
        return bool(self.change and self.change.width <= 2 * size * self.spread)

    def surely(self, sign: int, risk: float) -> bool:
        values = [sign * change for change in self.changes]
        return surely_positive(values, risk, worst=self.room[sign < 0])


@dataclass
class Choice:
    family: Family
    members: frozenset[str]
    uses: dict[Played, list[Use]]  # in the games that offer it
    trials: dict[Mode, Trial]
    follows: bool = False  # it only uses what another move has gained, as playing a bought card
    early_turns: int = 0  # that offer any one family, at most
    verdict: Verdict = "open"

    @cached_property
    def name(self) -> str:
        return self.family.name(self.members)

    @cached_property
    def all_uses(self) -> list[Use]:
        return [use for uses in self.uses.values() for use in uses]

    @cached_property
    def offered(self) -> list[int]:
        return [sum(use.offered[stage] for use in self.all_uses) for stage in range(STAGES)]

    @cached_property
    def taken(self) -> list[int]:
        return [sum(use.taken[stage] for use in self.all_uses) for stage in range(STAGES)]

    @cached_property
    def take_rate(self) -> Estimate:
        """The turns of one game go together, so the interval counts games."""
        return share_of(sum(self.taken) / sum(self.offered), len(self.uses))

    @cached_property
    def blind_rate(self) -> float:
        return sum(use.blind for use in self.all_uses) / sum(self.offered)

    @cached_property
    def ousts(self) -> float:
        """How many other moves a player gives up for it."""
        return sum(use.ousted for use in self.all_uses) / max(sum(self.taken), 1)

    @property
    def is_a_real_choice(self) -> bool:
        return self.ousts >= 0.5 and not self.follows and len(self.uses) >= FEWEST_GAMES

    @cached_property
    def crowds_out(self) -> bool:
        """It is there from early on, and is taken in place of other moves at every stage."""
        offers, rate = sum(self.offered), self.take_rate.value
        stages = zip(self.taken, self.offered, strict=True)
        return (
            self.is_a_real_choice
            and rate >= max(MOSTLY, (1 + self.blind_rate) / 2)
            and self.offered[0] >= EARLY_SHARE * offers
            and all(t >= AT_EVERY_STAGE * n for t, n in stages if n >= STAGE_SHARE * offers)
        )

    @cached_property
    def prime(self) -> slice | None:
        """The two thirds of a game in which a card is snapped up, though others are on offer.

        Even a card that is far too cheap may be left at one end: points early, and income late.
        A fair source of points is snapped up too, but is neither soon at hand nor soon sold out.
        """
        offers, alike = sum(self.offered), sum(use.ousted_alike for use in self.all_uses)
        has_rivals = self.is_a_real_choice and alike >= FEWEST_RIVALS * sum(self.taken)
        early, *_, late = self.offered
        cheap = early >= AT_HAND * self.early_turns or late <= SOLD_OUT * offers
        if has_rivals and cheap and early >= FROM_THE_START * offers:
            for stages in slice(0, 2), slice(1, 3):
                offered, taken = sum(self.offered[stages]), sum(self.taken[stages])
                mark = max(SNAPPED_UP, (1 + self.blind_rate) / 2)
                if 2 * offered >= offers and taken >= mark * offered:
                    return stages
        return None

    @property
    def favoured(self) -> bool:
        return self.crowds_out or self.prime is not None

    @property
    def beats_skill(self) -> bool:
        """Always taking it seems to do better than the search, which then underrates it."""
        always = self.trials["always"]
        return self.is_a_real_choice and always.size >= LARGE and always.within(0, math.inf)

    @cached_property
    def neglected(self) -> bool:
        """It is no fault that players pass seldom, or end a phase only when they must."""
        rare = min(RARELY, self.blind_rate / 3)
        put_off = sum(use.forced for use in self.all_uses) > RARELY * sum(self.offered)
        idle = put_off or self.family.named_in(DOING_NOTHING)
        return len(self.uses) >= FEWEST_GAMES and self.take_rate.value <= rare and not idle


def weigh_choices(sample: Sample, uses: Uses, stick: Yardstick) -> list[Choice]:
    """Every family in the skilled games, judged by the restricted games so far."""
    games, choices = sample.skilled(), []
    for family, members in uses.families(games).items():
        by_game = {game: uses.of(game, family) for game in games}
        offering = {game: each for game, each in by_game.items() if any(map(_offers, each))}
        trials = {mode: _trial(sample, family, mode, by_game, stick) for mode in get_args(Mode)}
        if offering:
            choices.append(Choice(family, members, offering, trials))
    for choice in choices:
        choice.early_turns = max(other.offered[0] for other in choices)
        choice.follows = any(_leads_to(other, choice) for other in choices)
    suspects = sum(choice.favoured or choice.neglected for choice in choices)
    for choice in choices:
        choice.verdict = _verdict(
            choice, SUSPECTS_RISK / max(suspects, 1), OTHERS_RISK / len(choices)
        )
    return choices


def next_trials(sample: Sample, choices: Sequence[Choice], games: int) -> list[Assignment]:
    """About `games` more restricted games, most of them where a verdict hangs on the answer."""
    trials = [
        (trial, interest * FOCUS ** (sample.asks_about(choice.family) and not choice.follows))
        for choice in choices
        for mode, trial in choice.trials.items()
        if (interest := _interest(choice, mode))
    ]
    spent = [len(trial.games) for trial, _ in trials]
    deals = [0] * len(trials)
    tasks: list[Assignment] = []
    while len(tasks) < games:
        ready = [n for n, (trial, _) in enumerate(trials) if deals[n] < len(trial.waiting)]
        if not ready:
            break
        n = max(ready, key=lambda n: trials[n][1] / (spent[n] + 4))
        deal = trials[n][0].waiting[deals[n]]
        tasks += [sample.restricted_game(*branch) for branch in deal]
        spent[n] += len(deal)
        deals[n] += 1
    return tasks


def _interest(choice: Choice, mode: Mode) -> float:
    trial = choice.trials[mode]
    if len(choice.uses) < FEWEST_GAMES or trial.known_to(SMALL / 2):
        return 0
    undecided = choice.verdict == "open"
    if choice.favoured and choice.verdict != "fair":
        return (16 if undecided else 4) / (1 if mode == "barred" else 2)
    if choice.neglected and undecided:
        return (2 if choice.follows else 8) / (1 if mode == "always" else 4)
    if mode == "barred":
        return 0 if trial.known_to(SMALL) else 2 if choice.is_a_real_choice else 0.25
    if not choice.is_a_real_choice or trial.within(-math.inf, LARGE):
        return 0
    return 8 if choice.beats_skill and undecided else 2 if trial.size >= LARGE else 0.5


def _verdict(choice: Choice, suspects_risk: float, others_risk: float) -> Verdict:
    barred, always = choice.trials["barred"], choice.trials["always"]
    if choice.beats_skill and always.surely(+1, others_risk):
        return "dominant"
    if choice.prime:
        if barred.size <= -HUGE and barred.surely(-1, suspects_risk):
            return "dominant"
        if not (choice.crowds_out or barred.within(-HUGE, math.inf)):
            return "open"
    if choice.crowds_out:
        needs_no_thought = len(always.changes) >= FEWEST_GAMES and always.size >= barred.size / 2
        if barred.size <= -LARGE and needs_no_thought and barred.surely(-1, suspects_risk):
            return "dominant"
        harmless = barred.within(-LARGE, math.inf) or always.within(
            -math.inf, min(barred.size / 2, -LARGE)
        )
        return "fair" if harmless and not choice.beats_skill else "open"
    if choice.beats_skill:
        return "open"
    if choice.neglected:
        # Among moves of equal worth a player may shun one for no reason, so taking it must cost.
        missed = barred.size <= -SMALL and barred.within(-math.inf, 0)
        if len(barred.changes) >= FEWEST_GAMES and not missed and always.surely(-1, suspects_risk):
            return "unused"
        return "fair" if missed or always.within(-SMALL / 2, math.inf) else "open"
    if choice.is_a_real_choice and (len(always.changes) < FEWEST_DEALS or always.size >= LARGE):
        return "open"  # untried, or the search may underrate it
    return "fair" if len(choice.uses) >= ENOUGH_GAMES else "open"


def _trial(
    sample: Sample,
    family: Family,
    mode: Mode,
    by_game: dict[Played, list[Use]],
    stick: Yardstick,
) -> Trial:
    trial = Trial(stick.spread, stick.room)
    for base, uses in by_game.items():
        missing, played, changes = [], [], []
        for team, use in zip(sample.pack.teams, uses, strict=True):
            step = use.first_taken if mode == "barred" else use.first_passed
            if step is None:
                changes.append(0.0)
            elif game := sample.games.get(restricted_id(base, family, mode, team[0])):
                played.append(game)
                changes.append(stick.merit(game, team[0]) - stick.merit(base, team[0]))
            else:
                missing.append((base, step, Restriction(family, mode, tuple(team))))
        if missing:
            trial.waiting.append(missing)
        elif not trial.waiting:  # counting later deals that needed no game would bias it to 0
            trial.changes.append(statistics.fmean(changes))
            trial.games += played
    return trial


def _offers(use: Use) -> bool:
    return any(use.offered)


def _leads_to(first: Choice, then: Choice) -> bool:
    """Whether `then` names what `first` does, and is only ever offered after it was taken."""
    one, other = first.family.words, then.family.words
    if one[:1] == other[:1] or not set(one[1:]) & set(other):
        return False
    for game, uses in then.uses.items():
        for before, use in zip(first.uses.get(game, [Use()] * len(uses)), uses, strict=True):
            offered = use.first_offered
            if offered is not None and (before.first_taken is None or before.first_taken > offered):
                return False
    return True
