"""The state of a game that a person plays: its moves, its dice and its takebacks."""

from collections.abc import Sequence

from cwm.agents.protocol import Turn
from cwm.agents.specs import HUMAN, AgentSpec
from cwm.cli.stage import Stage
from cwm.errors import ModelError
from cwm.game.contract import CHANCE, Position, view_of
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.playout import derive_seed
from cwm.game.records import Record
from cwm.play.chance import deal


class Game:
    def __init__(
        self, stage: Stage, seats: Sequence[AgentSpec], *, seed: int, actions: Sequence[str] = ()
    ) -> None:
        self.stage = stage
        self.pack = stage.pack
        self.seats = seats
        self.people = [seat for seat, spec in enumerate(seats) if spec.kind == HUMAN]
        self.hidden = self.pack.information == "imperfect"
        self.actions = list(actions)
        self._seed = seed
        self._takebacks = 0

    @property
    def positions(self) -> list[Position]:
        return self.stage.referee.positions(self.actions)

    @property
    def position(self) -> Position:
        position = self.stage.referee.position(self.actions)
        if not position.terminal and not position.legal_actions:
            raise ModelError(f"Dead end: player {position.player} has no legal action.")
        return position

    def play(self, action: str) -> None:
        if len(self.actions) >= MAX_GAME_LENGTH:
            raise ModelError(f"The game has not ended after {MAX_GAME_LENGTH:,} actions.")
        self.stage.referee.position([*self.actions, action])  # if this fails, nothing has changed
        self.actions.append(action)

    def chance_outcome(self) -> str:
        """Fixed by the seed and the event's number, so neither undo nor resume rolls again."""
        *past, now = self.positions
        return deal(now, self._seed, sum(position.player == CHANCE for position in past))

    def undo(self) -> bool:
        """Go back to before a person's last move. False if nobody has moved."""
        turns = [n for n, before in enumerate(self.positions[:-1]) if before.player in self.people]
        if turns:
            del self.actions[turns[-1] :]
            self._takebacks += 1
        return bool(turns)

    def turn(self, spec: AgentSpec) -> Turn:
        """What the agent `spec` may know in the seat that is to move."""
        now = self.position
        own_model = spec.kind == "cwm" and spec.pack is None
        positions = self.stage.model_positions(self.actions) if own_model else self.positions
        return Turn(
            player=now.player,
            view=view_of(positions, self.actions, now.player, self.pack.information),
            legal_actions=list(now.legal_actions),
            seed=derive_seed(self._seed, "agent", len(self.actions)),
            game_id=f"play-{self._takebacks}",
        )

    def record(self, **more: object) -> Record:
        return Record.of(
            f"play-{derive_seed(self._seed, self.actions):016x}",
            self.pack.name,
            self.actions,
            self.positions,
            agents=[spec.text for spec in self.seats],
            seed=self._seed,
            **more,
        )
