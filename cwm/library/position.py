"""A position as a value."""

import copy
import operator
from typing import Any, Self

from cwm.errors import InputError, ModelError
from cwm.game.contract import CHANCE, TERMINAL, Observation
from cwm.library import notebook
from cwm.report.text import counted, plain
from cwm.runtime.node import Node
from cwm.worker.calls.engine import Render

_SHOWN_MOVES = 12


class Position:
    """One moment of a game. It never changes, and equals any with the same game and history."""

    __slots__ = ("_node",)

    def __init__(self, node: Node) -> None:
        self._node = node

    @property
    def player(self) -> int:
        """The seat to move, from 0; -1 for chance, and -4 once the game is over."""
        return self._node.player

    @property
    def legal_actions(self) -> list[str]:
        """The mover's moves or chance's outcomes, sorted."""
        return list(self._node.legal)

    @property
    def chance_probabilities(self) -> dict[str, float] | None:
        """The odds of each outcome, or None unless chance is to move."""
        odds = self._node.odds
        return odds and {outcome: float(odds[outcome]) for outcome in self._node.legal}

    @property
    def is_chance(self) -> bool:
        return self._node.player == CHANCE

    @property
    def is_terminal(self) -> bool:
        """The rules or the turn cap have ended the game."""
        return self._node.player == TERMINAL

    @property
    def returns(self) -> list[float]:
        """By seat, the rewards so far."""
        return list(self._node.returns)

    @property
    def history(self) -> list[str]:
        """Every action so far, the hidden ones too."""
        return self._node.actions()

    def play(self, *actions: str) -> "Position":
        """The position after these actions. An illegal one raises `InputError`."""
        node = self._node
        node.stepper.require_open()
        for action in actions:
            if not isinstance(action, str) or action not in node.legal:
                raise _illegal(node, action)
            node = node.after(str(action))
        return Position(node)

    def observation(self, seat: int) -> Observation:
        """All that `seat` sees now."""
        return copy.deepcopy(self._seen(seat))

    def render(self, seat: int) -> str:
        """What `seat` sees, as text for people."""
        return plain(self._node.stepper.ask(Render(self._seen(seat))))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        mine, theirs = self._node.stepper.pack, other._node.stepper.pack
        return self.history == other.history and (mine is theirs or mine.digest == theirs.digest)

    def __hash__(self) -> int:
        return hash(tuple(self.history))

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> Any:
        raise TypeError("A position cannot be pickled. Keep its history, and play that again.")

    def __copy__(self) -> Self:
        return self

    def __str__(self) -> str:
        return repr(self) if self._node.stepper.closed else self.render(max(self.player, 0))

    def __repr__(self) -> str:
        return f"<Position of {plain(self._node.stepper.pack.label)}: {self._status()}>"

    def _repr_html_(self) -> str:
        if self._node.stepper.closed:
            return notebook.text(repr(self))
        seat, pack = max(self.player, 0), self._node.stepper.pack
        caption = self._status() + f"; as player {seat} sees it" * pack.hidden
        try:
            board = notebook.drawing(
                pack, self._seen(seat), seat, self._node.legal * (self.player >= 0)
            )
        except ModelError as error:
            board, caption = None, f"{caption}. board.py failed: {str(error).splitlines()[-1]}"
        return notebook.figure(board or notebook.text(self.render(seat)), caption)

    def _seen(self, seat: int) -> Observation:
        return self._node.observations()[checked_seat(self._node, seat)]

    def _status(self) -> str:
        mover = "chance" if self.is_chance else f"player {self.player}"
        now = f"over with returns {self.returns}" if self.is_terminal else f"{mover} to move"
        return f"{now} after {counted(self._node.depth, 'action')}"


def checked_seat(node: Node, seat: int) -> int:
    players = node.stepper.pack.players
    if not hasattr(seat, "__index__") or not 0 <= seat < players:
        raise InputError(f"There is no seat {repr(seat)[:40]}: seats go from 0 to {players - 1}.")
    return operator.index(seat)


def _illegal(node: Node, action: object) -> InputError:
    if node.player == TERMINAL:
        return InputError(f"The game is over, so {repr(action)[:80]} cannot be played.")
    shown = ", ".join(map(repr, node.legal[:_SHOWN_MOVES]))
    if len(node.legal) > _SHOWN_MOVES:
        shown += f" and {len(node.legal) - _SHOWN_MOVES:,} more"
    problem = "is not legal here" if isinstance(action, str) else "is not a string"
    whose = "Chance's outcomes" if node.player == CHANCE else "The moves"
    return InputError(f"{repr(action)[:80]} {problem}. {whose} are {shown}.")
