"""Self-play: the network plays itself without a tree, and learns by temporal differences."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cwm.game.contract import CHANCE, TERMINAL
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.compiler.bits import below
from cwm.worker.compiler.features import Features
from cwm.worker.compiler.intrinsics import inline, outline, random_bits, uniform
from cwm.worker.compiler.steps import KernelSteps
from cwm.worker.learning.fitting import BATCH, MOVES_KEPT, Pupil, fit_moves, fit_values, remember
from cwm.worker.network.appraisal import WIDE, build_appraisal
from cwm.worker.network.evaluation import build_evaluation, move_row
from cwm.worker.network.weights import Network
from cwm.worker.steps import build_sharing

NO_EXAMPLE = -1
BEST_MOVES_KEPT = 8  # the rest of an example's moves are drawn at random
TALLY_FIELDS = [
    *("games", "decisions"),
    "alike",  # games with the same returns as the one before
    "wide",  # decisions with more than WIDE moves
    "options",  # legal moves, summed over the decisions
    "gaps",  # between the best move and the second, likewise
    "misses",  # squared, between a position's value and how its game ended
    *("samples", "sums", "squares"),  # of the rewards still to come
    *("lowest", "highest"),
    "returns",  # of the first network's team, summed over the games
    "return_squares",
]
CARRIED_FIELDS = [  # from one round to the next
    *("values_owed", "moves_owed"),  # examples to fit
    "ending",  # a digest of the last game's returns
]


class Plan(NamedTuple):
    rate: float  # Adam's step size; 0 to play without learning
    trace: float  # the λ of TD(λ): how far a later result reaches back
    discount: float  # for each decision
    blunders: float  # the odds of a move at random
    heat: float  # of the noise that is added to the moves' values, in the game's units
    replays: float  # how often an example is fitted, on average
    cap: int  # decisions in a game


class Desk(NamedTuple):
    """All that one thread writes to."""

    values: Pupil
    moves: Pupil
    line: Any  # int64 [MAX_GAME_LENGTH, 3]: a decision's mover, example, and whether it strayed
    outlooks: Any  # float64 [MAX_GAME_LENGTH, 2, seats]: returns expected, and earned after it
    tally: Any  # one record of TALLY_FIELDS and CARRIED_FIELDS, on cache lines of its own
    rng: Any


def new_desk(values: Pupil, moves: Pupil, players: int, seed: int) -> Desk:
    return Desk(
        values,
        moves,
        np.zeros((MAX_GAME_LENGTH, 3), np.int64),
        np.zeros((MAX_GAME_LENGTH, 2, players)),
        np.zeros(4, [(name, "f8") for name in TALLY_FIELDS + CARRIED_FIELDS]),  # padded
        np.full(32, seed, np.int64),
    )


def build_practice(game: KernelSteps, features: Features) -> Callable[..., None]:
    """`practise(network, rival, start, desk, plan, decisions)` plays whole games from `start`.

    The teams take turns to have `network`, and the others have `rival`.
    """
    players, team_of, hidden = game.players, game.team_of, game.hidden
    copy, apply, player, legal = game.copy, game.apply, game.player, game.legal
    new_state, new_actions, new_rewards = game.new_state, game.new_actions, game.new_rewards
    random_outcome, share = game.random_outcome, inline(build_sharing(game))
    evaluation = build_evaluation(game, features)
    new_inputs, inputs = evaluation.new_inputs, evaluation.inputs
    measure, rank = evaluation.measure, evaluation.rank
    appraisal = build_appraisal(game, evaluation)
    new_values, new_flags = appraisal.new_values, appraisal.new_flags
    appraise, is_blind, new_priors = appraisal.appraise, appraisal.is_blind, appraisal.new_priors

    @outline
    def keep_moves(network: Network, s: Any, mover: int, pupil: Pupil, rng: Any) -> None:
        """An example for the move layers: what some of the moves turn out to be worth."""
        actions, values, on = new_actions(), new_values(), new_inputs()
        count = legal(s, actions)
        kept = min(count, MOVES_KEPT)
        rank(network, s, mover, actions, count, new_priors(), BEST_MOVES_KEPT)
        for i in range(BEST_MOVES_KEPT, kept):
            other = i + below(random_bits(rng), count - i)
            actions[i], actions[other] = actions[other], actions[i]
        measure(network, s, mover, actions, kept, values, new_flags())
        example = remember(pupil, on, inputs(s, mover, on), kept)
        for i in range(kept):
            pupil.targets[example, i] = values[i * players + mover]
            pupil.rows[example, 2 * i] = move_row(actions[i], mover)
            pupil.rows[example, 2 * i + 1] = move_row(actions[i], -1)

    @inline
    def choose(values: Any, mover: int, count: int, best: int, desk: Desk, plan: Plan) -> int:
        """Mostly the best move, often a close rival, and now and then any."""
        most, second = values[best * players + mover], -math.inf
        chosen, highest = best, -math.inf
        for i in range(count):
            value = values[i * players + mover]
            second = max(second, value) if i != best else second
            if value >= most - 6 * plan.heat:
                noisy = value - plan.heat * math.log(-math.log(uniform(desk.rng) + 1e-18))
                chosen, highest = (i, noisy) if noisy > highest else (chosen, highest)
        desk.tally[0].gaps += most - second if count > 1 else 0.0
        if uniform(desk.rng) < plan.blunders:
            chosen = below(random_bits(desk.rng), count)
        return chosen

    @inline
    def play(
        network: Network, rival: Network, team: int, s: Any, earned: Any, desk: Desk, plan: Plan
    ) -> int:
        """One game, written to the desk's line. Gives its number of decisions."""
        actions, values, on = new_actions(), new_values(), new_inputs()
        tally, length = desk.tally[0], 0
        for _ in range(MAX_GAME_LENGTH):
            mover = player(s)
            if mover == TERMINAL or length == plan.cap:
                break
            if mover == CHANCE:
                apply(s, random_outcome(s, desk.rng), earned)
                continue
            count = legal(s, actions)
            if network.moves.width and plan.rate:
                wide = count > WIDE and random_bits(desk.rng) & 1
                if wide or is_blind(network, actions, count):
                    keep_moves(network, s, mover, desk.moves, desk.rng)
                    tally.moves_owed += plan.replays
            thinker = network if team_of[mover] == team else rival
            best = appraise(thinker, s, mover, actions, count, values)
            chosen = choose(values, mover, count, best, desk, plan)
            share(earned)
            for seat in range(players):
                desk.outlooks[length, 0, seat] = earned[seat] + values[best * players + seat]
            apply(s, actions[chosen], earned)
            share(earned)
            for seat in range(players):
                desk.outlooks[length, 1, seat] = earned[seat]
            example = NO_EXAMPLE
            if plan.rate and player(s) != TERMINAL:
                example = remember(desk.values, on, inputs(s, mover, on), players)
            line = desk.line[length]
            line[0], line[1], line[2] = mover, example, chosen != best
            tally.options += min(count, WIDE)
            tally.wide += count > WIDE
            length += 1
        share(earned)
        return length

    @inline
    def look_back(returns: Any, length: int, viewer: int, desk: Desk, plan: Plan) -> None:
        """Give each position its λ-return, from `viewer`'s later decisions, or anyone's if -1."""
        tally, outlook = desk.tally[0], new_rewards()
        for seat in range(players):
            outlook[seat] = returns[seat]
        for step in range(length - 1, -1, -1):
            mover, example, strayed = desk.line[step, 0], desk.line[step, 1], desk.line[step, 2]
            if viewer not in (mover, -1):
                continue
            trace = 0.0 if strayed else plan.trace
            for seat in range(players):
                expected, earned = desk.outlooks[step, 0, seat], desk.outlooks[step, 1, seat]
                target = plan.discount * (outlook[seat] - earned)
                if example != NO_EXAMPLE:
                    desk.values.targets[example, (seat - mover) % players] = target
                outlook[seat] = trace * (earned + target) + (1 - trace) * expected
                to_come = returns[seat] - earned
                tally.lowest, tally.highest = (
                    min(tally.lowest, to_come),
                    max(tally.highest, to_come),
                )
                if step < length - 1 or length == 1:  # the network never values a finished game
                    tally.samples += 1
                    tally.sums += to_come
                    tally.squares += to_come * to_come
            tally.misses += (returns[mover] - desk.outlooks[step, 0, mover]) ** 2

    def practise(
        network: Network, rival: Network, start: Any, desk: Desk, plan: Plan, decisions: int
    ) -> None:
        s, earned, tally = new_state(), new_rewards(), desk.tally[0]
        while decisions > 0:
            copy(start, s)
            for seat in range(players):
                earned[seat] = 0.0
            focus = int(tally.games) % players
            length = play(network, rival, team_of[focus], s, earned, desk, plan)
            # Another seat's estimate lacks what this one knows, so with secrets each has its own.
            for viewer in range(players if hidden else 1):
                look_back(earned, length, viewer if hidden else -1, desk, plan)
            decisions -= length + 1
            tally.games += 1
            tally.decisions += length
            tally.returns += earned[focus]
            tally.return_squares += earned[focus] ** 2
            ending = 0.0
            for seat in range(players):
                ending = math.pi * ending + earned[seat]
            tally.alike += ending == tally.ending
            tally.ending = ending
            tally.values_owed += length * plan.replays if plan.rate else 0.0
            while tally.values_owed >= BATCH and desk.values.written[0]:
                fit_values(network, desk.values, plan.rate, desk.rng)
                tally.values_owed -= BATCH
            while tally.moves_owed >= BATCH:
                fit_moves(network, desk.moves, plan.rate, desk.rng)
                tally.moves_owed -= BATCH

    return practise
