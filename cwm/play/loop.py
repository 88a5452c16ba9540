"""The one game loop, for matches and for people alike."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cwm.agents.protocol import Agent, Decision, ForfeitError, Turn, VoidGameError
from cwm.errors import InputError
from cwm.game.bill import Bill
from cwm.game.calls import Call
from cwm.game.contract import CHANCE, Engine
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed, returns_of
from cwm.game.records import Forfeit, Record, Step, origin_of
from cwm.game.spelling import respelt
from cwm.play.chance import deal
from cwm.play.forfeits import forfeited
from cwm.play.meter import Meter
from cwm.play.spending import Spending

MAX_REASON_LENGTH = 500

Choose = Callable[[Turn], str | Decision]


def play_game(
    pack: Pack,
    referee: Engine,
    agents: Sequence[Agent],
    *,
    seed: int,
    game_id: str,
    paper: bool = False,
    names: Sequence[str] | None = None,
    meter: Meter | None = None,
) -> Record:
    """Play one game with `agents` by seat, to its end or its cap. `seed` alone decides the deal.

    An agent that raises or moves illegally forfeits. `VoidGameError`, `InputError` and the
    referee's `ModelError` reach the caller, as does the `meter`'s `AllowanceSpentError`.
    """

    def choose(turn: Turn) -> str | Decision:
        agent = agents[turn.player]
        shown = not paper or getattr(agent, "needs_legal_actions", False)
        return agent.act(turn if shown else replace(turn, legal_actions=None))

    meter = meter or Meter()
    begun, earlier = meter.begun.get(game_id), len(meter.calls)
    game = Game(pack, referee, seed=seed, game_id=game_id, actions=begun.actions if begun else ())
    game.calls = meter.calls
    if begun:
        game.carry_over(begun)
    try:
        while not game.over:
            meter.check()
            game.step(choose)
    finally:
        if not game.over and len(meter.calls) > earlier:
            meter.adjourned.append(game.record(names))
    return game.record(names)


class Game:
    """A refereed game: its line of play, its dice, and what each seat has spent."""

    def __init__(
        self, pack: Pack, referee: Engine, *, seed: int, game_id: str, actions: Sequence[str] = ()
    ) -> None:
        self.pack = pack
        self.seed = seed
        self.line = Line(referee, actions, turn_cap=pack.settings.turn_cap)
        self.spent = [Spending() for _ in range(pack.players)]
        self.forfeit: Forfeit | None = None
        self.calls: list[Call] = []
        self._id = game_id
        # Agents get a digest in place of the id, which could tell them that a deal is a repeat.
        self._alias = f"{derive_seed(seed, 'alias', game_id):016x}"
        self._first_faults: dict[str, Any] = {}

    @property
    def over(self) -> bool:
        return self.forfeit is not None or self.line.over

    def turn(self) -> Turn:
        """All that the seat to move may know."""
        line, seat = self.line, self.line.position.player
        return Turn(
            player=seat,
            view=line.view(seat, self.pack.information),
            legal_actions=list(line.position.legal_actions),
            seed=derive_seed(self.seed, "agent", self._id, seat, len(line.actions)),
            game_id=self._alias,
            decisions_left=line.decisions_left,
        )

    def step(self, choose: Choose) -> Decision | None:
        """Bring about one action: chance's, or the mover's by `choose`, which may forfeit."""
        line, seat = self.line, self.line.position.player
        line.require_a_move()
        if seat == CHANCE:
            # Fixed by the seed and the event's number, so neither undo nor resume rolls again.
            line.push(deal(line.position, self.seed, line.chance_events))
            return None
        try:
            decision = self._decide(choose, self.turn())
        except ForfeitError as error:
            self.spent[seat].tokens += error.tokens
            self.forfeit = Forfeit(seat=seat, reason=str(error)[:MAX_REASON_LENGTH])
            return None
        line.push(decision.action)
        return decision

    def carry_over(self, begun: Record) -> None:
        """Count what was spent, and what went wrong, before the game was adjourned."""
        self.spent = [Spending.of(usage) for usage in begun.usage or ()]
        self._first_faults = dict(begun.model_extra or {})

    def take_back(self, length: int) -> None:
        """Go on from the position after `length` actions. What was spent stays spent."""
        self.line.cut(length)
        self.forfeit = None

    def record(self, names: Sequence[str] | None = None) -> Record:
        """The finished game."""
        line, returns = self.line, returns_of(self.line.positions)
        if self.forfeit:
            returns = forfeited(self.pack, line.engine, returns, self.forfeit.seat)
        steps = zip(line.actions, line.positions, line.positions[1:], strict=False)
        return Record(
            format=1,
            id=self._id,
            game=self.pack.name,
            returns=returns,
            steps=[
                Step(action=action, player=before.player, rewards=after.rewards)
                for action, before, after in steps
            ],
            capped=line.capped or None,
            agents=None if names is None else list(names),
            seed=self.seed,
            forfeit=self.forfeit,
            usage=[spent.usage() for spent in self.spent],
            **origin_of(self.pack) | self._first_faults,
        )

    def _decide(self, choose: Choose, turn: Turn) -> Decision:
        spent, start = self.spent[turn.player], time.perf_counter()
        try:
            decision = ask(choose, turn)
        except (ForfeitError, VoidGameError) as error:
            self._keep(error.calls, turn.player)
            if isinstance(error, VoidGameError):
                spent.tokens += sum(call.bill.tokens for call in error.calls)
            raise
        finally:
            spent.moves += 1
            spent.seconds += time.perf_counter() - start
        spent.add(decision)
        if decision.calls:  # an LLM that is shown no list of moves may spell one otherwise
            self._keep(decision.calls, turn.player)
            meant = respelt(decision.action, self.line.position.legal_actions)
            decision = replace(decision, action=meant or decision.action)
        faults = {"first_mismatch": decision.mismatch, "first_fallback": decision.fallback}
        for key, reason in faults.items():
            if reason:
                where = {"seat": turn.player, "step": len(self.line.actions), "reason": reason}
                self._first_faults.setdefault(key, where)
        if decision.action not in self.line.position.legal_actions:
            raise ForfeitError(f"Illegal move {repr(decision.action)[:100]}")
        return decision

    def _keep(self, calls: Sequence[Call], seat: int) -> None:
        place = {"id": self._id, "step": len(self.line.actions), "seat": seat}
        for call in calls:
            self.calls.append(call.model_copy(update=place))
            self.spent[seat].bill = (self.spent[seat].bill or Bill()) + call.bill


def ask(choose: Choose, turn: Turn) -> Decision:
    """An agent's answer. A crash becomes a `ForfeitError`."""
    try:
        answer = choose(turn)
    except (ForfeitError, VoidGameError, InputError):
        raise
    except Exception as error:
        raise ForfeitError(f"Crashed: {type(error).__name__}: {error}") from error
    return answer if isinstance(answer, Decision) else Decision(answer)
