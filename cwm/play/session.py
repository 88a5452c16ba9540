"""A game in progress between people and agents, with no user interface."""

import contextlib
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property, partial

from cwm.agents.protocol import Decision, Turn
from cwm.agents.specs import HUMAN, AgentSpec, parse_spec
from cwm.errors import InputError
from cwm.game.calls import calls_by_step
from cwm.game.contract import Observation, Position
from cwm.game.engine import IllegalActionError
from cwm.game.line import Line
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.records import Record
from cwm.game.scene import Scene
from cwm.play import seating
from cwm.play.bots import Bot
from cwm.play.coach.coach import Coach
from cwm.play.coach.why import Why
from cwm.play.loop import Game, ask
from cwm.play.narrator import Narrator
from cwm.play.public import Public
from cwm.play.saves import Saved, Saves
from cwm.play.scenery import Scenery
from cwm.play.secrets import warnings_without_secrets
from cwm.play.spending import Spending
from cwm.play.stage import Stage
from cwm.play.views import SPECTATOR, Event, Result, SeatView, events, result_of
from cwm.report.changes import facts


class Session(contextlib.ExitStack):
    """A front end calls `step` until `waiting_for` names a person, and then `play` for them.

    It is for one thread at a time. Leaving it ends its workers.
    """

    def __init__(
        self,
        pack: Pack,
        seats: Sequence[AgentSpec],
        *,
        seed: int | None = None,
        saved: Saved | None = None,
    ) -> None:
        super().__init__()
        if len(seats) != pack.players:
            raise InputError(f"{pack.label} has {pack.players} seats, not {len(seats)}.")
        self.pack = pack
        self.seats = list(seats)
        self.people = [seat for seat, spec in enumerate(seats) if spec.kind == HUMAN]
        self._takebacks = 0
        self._decisions: dict[int, Decision] = {}  # the agents', by the action's number
        self._advisers: dict[int, Bot] = {}  # by seat, so that none is shown two hands
        with contextlib.ExitStack() as opened:
            if pack.hidden:
                opened.enter_context(warnings_without_secrets())
            self._stage = opened.enter_context(Stage(pack))
            self._game = self._begin(seed, saved)
            self._bots: dict[int, Bot] = {}
            for seat, spec in enumerate(seats):
                if seat not in self.people:
                    self._bots[seat] = Bot(spec, pack)
                    opened.callback(self._bots[seat].close)
            self.enter_context(opened.pop_all())
        self._line = self._game.line
        self._narrator = Narrator(self._stage)
        self._scenery = Scenery(self._stage)
        self.saves = Saves(self._game, [spec.text for spec in seats], saved)

    @property
    def length(self) -> int:
        """How many actions have been played."""
        return len(self._line.actions)

    @property
    def opening(self) -> int:
        """How many of them are the deal, before anyone moves."""
        movers = enumerate(position.player for position in self._line.positions)
        return next((number for number, mover in movers if mover >= 0), self.length)

    @property
    def over(self) -> bool:
        return self._game.over

    @property
    def mover(self) -> int:
        """The seat to move, or CHANCE, while the game goes on."""
        return self._line.position.player

    @property
    def waiting_for(self) -> int | None:
        """The person who is to move."""
        return self.mover if self.mover in self.people and not self.over else None

    @property
    def result(self) -> Result | None:
        return result_of(self._game)

    def view(self, seat: int, at: int | None = None) -> SeatView:
        """What `seat` or a SPECTATOR sees now, or saw after `at` actions."""
        line = self._upto(at)
        line.require_a_move()
        now, mover = line is self._line, line.position.player
        observation = self._sees(seat, line.position)
        drawn_for = self._drawn_for(seat)
        return SeatView(
            seat=seat,
            observation=observation,
            board=facts(observation, self._public.by_seat)
            if drawn_for is None
            else self._stage.board(line, drawn_for),
            legal_actions=list(line.position.legal_actions)
            if now and seat == mover and not self.over
            else [],
            scores=None if self.pack.hidden else list(line.earned),
            decisions_left=line.decisions_left,
            result=self.result if now else None,
            mover=mover,
        )

    def scene(self, seat: int, at: int | None = None) -> Scene | None:
        """The same as a picture, or None where the text board must serve."""
        drawn_for = self._drawn_for(seat)
        return None if drawn_for is None else self._scenery.scene(self._upto(at), drawn_for)

    @property
    def scene_failures(self) -> int:
        return self._stage.scene_failures

    def events(self, seat: int, start: int = 0) -> list[Event]:
        """What `seat` or a SPECTATOR knows of the actions from number `start` on."""
        if seat == SPECTATOR:
            told = self._narrator.for_spectators(self._line, start)
        else:
            told = self._narrator.words(self._line, seat, start)
        return events(self._game, seat, partial(self._sees, seat), start, self._decisions, told)

    @property
    def log_faults(self) -> dict[str, int]:
        """How many of the events so far lack the words that the model should give, by cause."""
        return self._narrator.faults

    def recap_from(self, seat: int) -> int:
        """Where the log begins for a person who comes back: a round ago, or at their last move."""
        return max(0, min(self.last_move([seat]) or 0, self.length - self.pack.players))

    def last_move(self, seats: Sequence[int]) -> int | None:
        """The number of the latest action by one of `seats`."""
        numbers = reversed(range(self.length))
        return next((n for n in numbers if self._line.positions[n].player in seats), None)

    def news_from(self, seat: int) -> int:
        """Where the moves to mark for `seat` begin: after its own last, unless that is the last."""
        latest, own = self.last_move(range(self.pack.players)), self.last_move([seat])
        if latest is None:
            return self.length
        return latest if own in (None, latest) else own + 1

    def prepare(self) -> None:
        """Let every agent get ready in the background."""
        for bot in self._bots.values():
            bot.start()

    def readiness(self, seat: int) -> Future[None]:
        """Done once the agent in `seat`, or the one that gives a person there hints, is ready."""
        return self._thinker(seat).start()

    def step(self) -> None:
        """Let chance or an agent make the next action, if it is theirs."""
        if self.over or self.waiting_for is not None:
            return
        number = self.length
        if decision := self._game.step(self._think):
            self._decisions[number] = decision
        if self.saves.begun and (self.over or self.waiting_for is not None):
            self.saves.autosave()

    def play(self, seat: int, action: str) -> None:
        """A person's move."""
        self._require_turn(seat)
        if action not in self._line.position.legal_actions:
            raise InputError(f"{action[:80]!r} is not a legal move here.")
        self._game.step(lambda _: action)
        self.saves.autosave()  # the reply may be interrupted

    def undo(self, seat: int | None = None) -> None:
        """Go back to before the last move of the person in `seat`, or of any person."""
        last = self.last_move(self.people if seat is None else [seat])
        if last is None:
            raise InputError("There is no move to take back.")
        self._game.take_back(last)
        self._decisions = {n: decision for n, decision in self._decisions.items() if n < last}
        self._takebacks += 1
        self.saves.autosave()

    def hint(self, seat: int) -> Decision:
        """What the search would play for the person in `seat`, from their view alone."""
        self._require_turn(seat)
        return ask(self._think, self._game.turn())

    def why(self, seat: int) -> Why:
        """The best few moves for the person in `seat`, and the reasons, from their view alone."""
        return self.why_later(seat)()

    def why_later(self, seat: int) -> Callable[[], Why]:
        """`why` as a call that another thread may make, one at a time, while the game goes on."""
        self._require_turn(seat)
        view = self._stage.in_model_format(self._line).view(seat, self.pack.information)
        return partial(self._coach.why, replace(self._game.turn(), view=view))

    def record(self) -> Record:
        """The finished game, with every seat's secrets, as a review takes it."""
        if not self.over:
            raise InputError("The game is not over yet.")
        return self._game.record([spec.text for spec in self.seats])

    @cached_property
    def _coach(self) -> Coach:
        return self.enter_context(Coach(self.pack))

    def _begin(self, seed: int | None, saved: Saved | None) -> Game:
        if seed is None:
            seed = saved.record.seed if saved else None
        seed = secrets.randbits(48) if seed is None else seed
        new = partial(Game, self.pack, self._stage.referee, seed=seed, game_id="play")
        if saved is None:
            return new()
        try:
            game = new(actions=saved.record.actions)
        except IllegalActionError as error:
            raise InputError(
                f"{saved.path} does not fit {self.pack.label}: its action {error.index + 1} is not"
                " legal."
            ) from error
        if len(usage := saved.record.usage or []) == self.pack.players:
            game.spent = [Spending.of(spent) for spent in usage]
        if (forfeit := saved.record.forfeit) and forfeit.seat in range(self.pack.players):
            game.forfeit = forfeit
        steps = calls_by_step(saved.path, saved.record)
        game.calls = [call for calls in steps.values() for call in calls]
        return game

    def _upto(self, at: int | None) -> Line:
        return self._line if at is None or at >= self.length else self._line.upto(at)

    def _drawn_for(self, seat: int) -> int | None:
        """Whose board `seat` is shown. A spectator gets the first seat's, if nothing is secret."""
        return seat if seat != SPECTATOR else None if self.pack.hidden else 0

    def _sees(self, seat: int, position: Position) -> Observation:
        drawn_for = self._drawn_for(seat)
        return self._public(position) if drawn_for is None else position.observations[drawn_for]

    @cached_property
    def _public(self) -> Public:
        return Public(self.pack)

    def _require_turn(self, seat: int) -> None:
        if self.over:
            raise InputError("The game is over.")
        if seat != self.waiting_for:
            raise InputError("It is not your turn.")

    def _thinker(self, seat: int) -> Bot:
        if seat in self._bots:
            return self._bots[seat]
        if seat not in self._advisers:
            self._advisers[seat] = Bot(parse_spec(seating.DEFAULT_AGENT), self.pack)
            self.callback(self._advisers[seat].close)
        return self._advisers[seat]

    def _think(self, turn: Turn) -> str | Decision:
        bot = self._thinker(turn.player)
        if bot.spec.kind == "cwm" and bot.spec.pack is None:
            own = self._stage.in_model_format(self._line)
            turn = replace(turn, view=own.view(turn.player, self.pack.information))
        seed = derive_seed(self._game.seed, "agent", self.length)
        # After an undo, what the agent remembers is of another game.
        return bot.act(replace(turn, seed=seed, game_id=f"play-{self._takebacks}"))
