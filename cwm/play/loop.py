"""The match loop: one refereed game between agents."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from cwm.agents.protocol import Agent, Decision, ForfeitError, Turn, VoidGameError
from cwm.errors import InputError, ModelError
from cwm.game.contract import CHANCE, Engine, Position, view_of
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.outcome import Outcome, standing
from cwm.game.pack import Pack
from cwm.game.playout import Payoffs, derive_seed, estimate_payoffs, returns_of
from cwm.game.records import Forfeit, Record, Step, Usage

MAX_REASON_LENGTH = 500

_payoffs: WeakKeyDictionary[Engine, Payoffs] = WeakKeyDictionary()


@dataclass
class _Spent:
    """A seat's `Usage` so far. That is too slow to change at every move."""

    moves: int = 0
    seconds: float = 0.0
    tokens: int = 0
    mismatches: int = 0
    tier: str | None = None


def play_game(
    pack: Pack,
    referee: Engine,
    agents: Sequence[Agent],
    *,
    seed: int,
    game_id: str,
    paper: bool = False,
    names: Sequence[str] | None = None,
) -> Record:
    """Play one game with `agents` by seat. `seed` alone decides the deal.

    An agent that raises or moves illegally forfeits. `VoidGameError`, `InputError` and the
    referee's `ModelError` reach the caller.
    """
    actions: list[str] = []
    positions = [referee.position(actions)]
    usage = [_Spent() for _ in agents]
    mismatch = forfeit = None
    chance_events = 0
    # Agents get a digest in place of the id, which could tell them that a deal is a repeat.
    alias = f"{derive_seed(seed, 'alias', game_id):016x}"
    while not (position := positions[-1]).terminal:
        seat = position.player
        if len(actions) >= MAX_GAME_LENGTH:
            raise ModelError(f"The game has not ended after {MAX_GAME_LENGTH:,} actions")
        if not position.legal_actions:
            raise ModelError(f"Dead end: player {seat} has no legal action after {actions[-20:]}")
        if seat == CHANCE:
            actions.append(deal(position, seed, chance_events))
            chance_events += 1
        else:
            shown = not paper or getattr(agents[seat], "needs_legal_actions", False)
            turn = Turn(
                player=seat,
                view=view_of(positions, actions, seat, pack.information),
                legal_actions=list(position.legal_actions) if shown else None,
                seed=derive_seed(seed, "agent", game_id, seat, len(actions)),
                game_id=alias,
            )
            try:
                decision = _decide(agents[seat], turn, usage[seat])
                if decision.mismatch and not mismatch:
                    mismatch = {"seat": seat, "step": len(actions), "reason": decision.mismatch}
                if decision.action not in position.legal_actions:
                    raise ForfeitError(f"Illegal move {repr(decision.action)[:100]}")
            except ForfeitError as error:
                usage[seat].tokens += error.tokens
                forfeit = Forfeit(seat=seat, reason=str(error)[:MAX_REASON_LENGTH])
                break
            actions.append(decision.action)
        positions.append(referee.position(actions))

    returns = returns_of(positions)
    for spent in usage:
        spent.seconds = round(spent.seconds, 6)
    record = Record(
        format=1,
        id=game_id,
        game=pack.name,
        returns=_forfeited(pack, referee, returns, forfeit.seat) if forfeit else returns,
        steps=[
            Step(action=action, player=before.player, rewards=after.rewards)
            for action, before, after in zip(actions, positions, positions[1:], strict=False)
        ],
        agents=None if names is None else list(names),
        seed=seed,
        forfeit=forfeit,
        usage=[Usage(**vars(spent)) for spent in usage],
    )
    return record.model_copy(update={"first_mismatch": mismatch}) if mismatch else record


def deal(position: Position, seed: int, event: int) -> str:
    """The outcome of a game's chance event number `event`, by its odds.

    Each outcome draws its own waiting time and the shortest wins. So two games with one seed
    get the same card whenever both decks still hold it, even after their play has diverged.
    """
    odds = position.chance_probabilities or {}
    waits = {
        outcome: -math.log((derive_seed(seed, "chance", event, outcome) + 1) / 2**63) / weight
        for outcome, weight in odds.items()
        if weight > 0
    }
    if not waits or min(odds.values()) < 0:
        raise ModelError(f"The chance probabilities are no distribution: {repr(odds)[:300]}")
    return min(waits, key=waits.__getitem__)


def outcomes(record: Record) -> list[Outcome | None]:
    """By seat: the one highest return wins, and a shared highest draws. None when playing alone."""
    if len(record.returns) == 1:
        return [None]
    scores = standing(record)
    best = max(scores)
    top: Outcome = "win" if scores.count(best) == 1 else "draw"
    return [top if score == best else "loss" for score in scores]


def _decide(agent: Agent, turn: Turn, usage: _Spent) -> Decision:
    """Ask for a move, and add its cost to `usage`."""
    start = time.perf_counter()
    try:
        answer = agent.act(turn)
    except (ForfeitError, VoidGameError, InputError):
        raise
    except Exception as error:
        raise ForfeitError(f"Crashed: {type(error).__name__}: {error}") from error
    finally:
        usage.moves += 1
        usage.seconds += time.perf_counter() - start
    decision = answer if isinstance(answer, Decision) else Decision(answer)
    notes = decision.tier or "", decision.mismatch or ""
    if not (isinstance(decision.tokens, int) and all(isinstance(note, str) for note in notes)):
        raise ForfeitError("A Decision's tokens are an int, and its tier and mismatch are strings.")
    usage.tokens += decision.tokens
    usage.mismatches += decision.mismatch is not None
    usage.tier = decision.tier or usage.tier
    return decision


def _forfeited(pack: Pack, referee: Engine, earned: list[float], seat: int) -> list[float]:
    """The returns when `seat` forfeits."""
    if (payoffs := _payoffs.get(referee)) is None:
        payoffs = _payoffs[referee] = estimate_payoffs(referee)
    if (lowest := pack.settings.min_return) is None:
        # An estimated bound may be too high, and giving up must never pay.
        lowest = min(payoffs.lowest, earned[seat])
    if len(earned) == 2 and payoffs.zero_sum:
        earned = [0.0 - lowest] * 2
    return [lowest if other == seat else value for other, value in enumerate(earned)]
