"""A person as an agent, for `cwm match`."""

import contextlib
import sys

from cwm.agents.protocol import Turn
from cwm.agents.specs import HUMAN
from cwm.cli.board import board_panel, move_list
from cwm.cli.console import out, plain
from cwm.cli.moves import interpret, quoted_in
from cwm.cli.prompt import Prompt
from cwm.errors import InputError
from cwm.game.pack import Pack
from cwm.referees.source import open_referee


class HumanAgent:
    name = HUMAN
    needs_legal_actions = True

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._prompt = Prompt()
        self._game_id = ""
        self._met = quoted_in(pack.rules)

    def act(self, turn: Turn) -> str:
        # Standard output, where it is not the screen, is kept for the match's results.
        with contextlib.redirect_stdout(sys.stdout if out.is_terminal else sys.stderr):
            self._show(turn)
            try:
                return self._read_move(turn)
            except EOFError:
                raise InputError("The input ended before the match did.") from None

    def _show(self, turn: Turn) -> None:
        if turn.game_id != self._game_id:
            self._game_id = turn.game_id
            out.print(f"\nA new game. You are player {turn.player}.", style="bold")
        if len(turn.view) > 1 and (last := turn.view[-2][1]):
            out.print(plain(f"Last action: {last}"))
        with contextlib.closing(open_referee(self._pack)) as referee:
            out.print(board_panel(referee.render(turn.observation), self._pack.label))
        out.print(move_list(turn.legal_actions or [], width=out.width, lines=3))

    def _read_move(self, turn: Turn) -> str:
        legal = turn.legal_actions or []
        self._met.update(legal)
        while True:
            line = self._prompt.read("Your move> ", turn.player, legal)
            try:
                meant = interpret(line, legal, known=self._met)
            except InputError as error:
                out.print(plain(error), style="yellow")
                continue
            if isinstance(meant, str):
                return meant
            if meant.name == "quit":
                raise KeyboardInterrupt
            if meant.name == "moves":
                out.print(move_list(legal, width=out.width))
            else:
                out.print("A match has only `moves` and `quit`. For the rest, use `cwm play`.")
