"""One side's game in a comparison, with its legal moves under the mapping's names."""

from cwm.game.line import Line
from cwm.referees.portrait import state_shown
from cwm.runtime.translator import MappingError, Role, Translator
from cwm.validation.wording import show
from cwm.worker.calls.mapping import Side

# By name, each list of actions that makes the move.
Moves = dict[str, list[list[str]]]

ALONE = ""  # the name of an action that the other side has no counterpart for
MAX_SPELLINGS = 20_000  # lists of actions, at one decision
MAX_STEPS = 12  # actions in one move


class Track:
    def __init__(self, role: Role, line: Line, translator: Translator) -> None:
        self.role = role
        self.line = line
        self.explored = 0  # positions inside moves
        self._translator = translator
        self._side: Side | None = None
        self._moves: Moves | None = None

    @property
    def side(self) -> Side:
        if self._side is None:
            line = self.line
            *movers, player = (position.player for position in line.positions)
            state = state_shown(line.engine, line.actions) if self.role == "referee" else None
            forced = len(line.position.legal_actions) == 1
            self._side = Side(list(line.actions), movers, player, forced, line.earned, state)
        return self._side

    @property
    def moves(self) -> Moves:
        """Every legal action of the player to move begins at least one of these."""
        if self._moves is None:
            self._moves = self._named()
        return self._moves

    def play(self, actions: list[str]) -> None:
        self._side = self._moves = None
        for action in actions:
            self.line.push(action)

    def _named(self) -> Moves:
        moves: Moves = {}
        level = [[action] for action in self.line.position.legal_actions]
        count = len(level)
        while level:
            names = self._translator.names(self.role, self.side, level)
            longer: list[list[str]] = []
            for steps, name in zip(level, names, strict=True):
                if name is not None:
                    moves.setdefault(name, []).append(steps)
                    continue
                longer += [[*steps, action] for action in self._sequels(steps)]
                if count + len(longer) > MAX_SPELLINGS or len(steps) >= MAX_STEPS:
                    limits = f"{MAX_STEPS} actions a move, or {MAX_SPELLINGS:,} lists a decision"
                    raise self._fault(f"None for {show(steps)}, which passes the limit of {limits}")
            level, count = longer, count + len(longer)
        if ALONE in moves and (len(moves) > 1 or any(len(steps) > 1 for steps in moves[ALONE])):
            raise self._fault(
                f'"" for {show(moves[ALONE][0])}. That is for every single action of a position or'
                " for none. A move that only one side allows needs a name like any other"
            )
        return moves

    def _sequels(self, steps: list[str]) -> list[str]:
        self.explored += 1
        position = self.line.engine.position(self.line.actions + steps)
        if position.player < 0 or not position.legal_actions:
            raise self._fault(f"None for {show(steps)}, but no player's action follows")
        return position.legal_actions

    def _fault(self, what: str) -> MappingError:
        return MappingError(f"{self.role}_move returned {what}.")
