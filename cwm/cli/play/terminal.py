"""One sitting at a game: whose turn it is, what they are shown, and their commands."""

import contextlib
import logging
import shlex
from pathlib import Path

from rich.table import Table

from cwm.agents.protocol import Decision, ForfeitError
from cwm.agents.specs import parse_spec
from cwm.cli.board import move_list, rules_page
from cwm.cli.console import err, out, plain, print_trimmed
from cwm.cli.moves import COMMANDS, Command, interpret, starting_with
from cwm.cli.play import narration
from cwm.cli.play.files import Saves
from cwm.cli.play.game import Game
from cwm.cli.prompt import Prompt
from cwm.errors import CwmError, InputError
from cwm.game.contract import CHANCE
from cwm.game.playout import returns_of
from cwm.play.bots import Bot

DEFAULT_AGENT = "cwm:time=1"


class Session(contextlib.ExitStack):
    """`address` is the game as the command line named it, for the commands that we suggest."""

    def __init__(self, game: Game, *, address: str, resumed: Path | None) -> None:
        super().__init__()
        self._game = game
        self._address = shlex.quote(address)
        self._saves = Saves(game, resumed)
        self._prompt = Prompt()
        self._bots = {
            seat: Bot(spec, game.pack)
            for seat, spec in enumerate(game.seats)
            if seat not in game.people
        }
        for bot in self._bots.values():
            self.callback(bot.close)
        self._adviser: Bot | None = None
        self._decisions: dict[int, Decision] = {}
        self._viewer: int | None = None
        # By seat, how many actions that person has been told of.
        self._told = dict.fromkeys(game.people, max(0, len(game.actions) - game.pack.players))
        self._unsaved: Path | None = None  # the autosave, while it is newer than any `save`

    def run(self) -> None:
        self._greet()
        if self._game.hidden:
            logging.getLogger("cwm").addFilter(narration.without_secrets)
            self.callback(logging.getLogger("cwm").removeFilter, narration.without_secrets)
        try:
            while self._step():
                pass
        except EOFError:
            if not self._prompt.interactive:
                out.print("The input ended before the game did.")
        except ForfeitError as error:
            who = narration.name_of(self._game, self._game.position.player)
            reason = "" if self._game.hidden else f" {error}"
            out.print(plain(f"Game over. {who} forfeits.{reason}"), style="bold")
        finally:
            if self._unsaved:
                self._say_how_to_resume("The game so far is kept.", self._unsaved)

    def _greet(self) -> None:
        game = self._game
        seats = ", ".join(
            f"player {seat} is {'you' if game.people == [seat] else spec.name}"
            for seat, spec in enumerate(game.seats)
        )
        out.print(plain(f"{game.pack.name}: {seats}."), style="bold")
        out.print(f"Type a move, or: {', '.join(COMMANDS)}.", style="dim")

    def _step(self) -> bool:
        """Bring about the next action, or an undo. False when the sitting is over."""
        game = self._game
        seat = game.position.player
        if seat == CHANCE:
            game.play(game.chance_outcome())
        elif seat in self._bots:
            if self._viewer is None and len(game.people) == 1:
                self._show(game.people[0])
            self._let_bot_move(self._bots[seat])
        else:
            self._show(seat if seat >= 0 else self._viewer or game.people[0])
            return self._converse()
        return True

    def _let_bot_move(self, bot: Bot) -> None:
        game = self._game
        decision = self._ask(bot, narration.name_of(game, game.position.player))
        if decision.action not in game.position.legal_actions:
            raise ForfeitError(f"Illegal move {repr(decision.action)[:100]}.")
        self._decisions[len(game.actions)] = decision
        game.play(decision.action)

    def _ask(self, bot: Bot, name: str) -> Decision:
        turn = self._game.turn(bot.spec)
        with err.status("") if self._prompt.interactive else contextlib.nullcontext() as status:
            if status and not bot.start().done():
                status.update(narration.waiting(f"{name} is getting ready"))
                bot.start().exception()  # waits
            if status:
                status.update(narration.waiting(f"{name} is thinking"))
            return bot.decide(turn)

    def _show(self, seat: int) -> None:
        """Bring the person in `seat` up to date."""
        game = self._game
        if game.hidden and len(game.people) > 1 and seat != self._viewer:
            self._hand_over(seat)
        self._viewer = seat
        for line in narration.log(game, seat, self._told[seat], self._decisions):
            out.print(line)
        self._told |= dict.fromkeys([seat] if game.hidden else game.people, len(game.actions))
        self._draw()
        for bot in self._bots.values():
            bot.start()

    def _hand_over(self, seat: int) -> None:
        if self._prompt.interactive:
            out.file.write("\x1b[H\x1b[2J\x1b[3J")  # the screen and its scrollback
            out.file.flush()
            self._prompt.read(f"Pass the keyboard to player {seat}, then press Enter. ", seat)

    def _draw(self) -> None:
        game, position = self._game, self._game.position
        out.print()
        out.print(game.stage.board(game.actions, self._viewer or 0))
        if position.terminal:
            out.print(narration.result(game))
        elif not game.hidden and any(earned := returns_of(game.positions)):
            out.print(plain(f"Score: {narration.scores(game, earned)}"))
        if position.player == self._viewer:
            out.print(move_list(position.legal_actions, width=out.width, lines=3))

    def _converse(self) -> bool:
        """Read lines until one changes the position. False if the person leaves instead."""
        game, position = self._game, self._game.position
        if self._unsaved or any(before.player in game.people for before in game.positions[:-1]):
            self._autosave()
        if position.terminal and not self._prompt.interactive:
            return False
        message = "Your move> " if len(game.people) == 1 else f"Player {position.player}> "
        if position.terminal:
            message = "Enter to leave, or undo, save, report> "
        while True:
            line = self._prompt.read(message, self._viewer or 0, position.legal_actions)
            if not line.strip():
                if position.terminal:
                    return False
                continue
            try:
                meant = interpret(line, position.legal_actions)
                if isinstance(meant, str):
                    game.play(meant)
                    self._autosave()  # the reply may be interrupted
                    return True
                if meant.name == "quit":
                    return False
                if meant.name == "undo":
                    self._undo()
                    return True
                self._obey(meant)
            except CwmError as error:
                out.print(plain(error), style="yellow", soft_wrap=True)

    def _autosave(self) -> None:
        kept = self._saves.autosave()
        self._unsaved = None if self._game.positions[-1].terminal else kept

    def _undo(self) -> None:
        if not self._game.undo():
            raise InputError("There is no move to take back.")
        length = len(self._game.actions)
        self._told = {seat: min(told, length) for seat, told in self._told.items()}
        self._decisions = {n: decision for n, decision in self._decisions.items() if n < length}
        out.print("Move taken back.")

    def _obey(self, command: Command) -> None:
        match command.name:
            case "hint":
                self._hint()
            case "moves":
                moves = starting_with(command.argument, self._game.position.legal_actions)
                out.print(move_list(moves, width=out.width) if moves else "No such legal move.")
            case "board":
                self._draw()
            case "rules":
                print_trimmed(rules_page(self._game.pack.rules))
            case "save":
                self._say_how_to_resume("Saved.", self._saves.save(command.argument))
                self._unsaved = None
            case "report":
                self._report(command.argument)
            case _:
                table = Table.grid(padding=(0, 3))
                for name, usage in COMMANDS.items():
                    table.add_row(f"{name} {usage.argument}", usage.summary)
                print_trimmed(table)
                out.print("Case and spaces are ignored, and a unique start will do for a move.")
                out.print("If a move has a command's name, write the command as /hint.")

    def _hint(self) -> None:
        if self._game.position.terminal:
            raise InputError("The game is over.")
        if self._adviser is None:
            # An agent of its own, which has never been shown another seat's view.
            self._adviser = Bot(parse_spec(DEFAULT_AGENT), self._game.pack)
            self.callback(self._adviser.close)
        out.print(narration.hint(self._ask(self._adviser, "The search")))

    def _report(self, problem: str) -> None:
        if not problem:
            raise InputError("Say what is wrong, as in: report a king may move backwards too")
        path = self._saves.report(problem)
        out.print(plain(f"Noted in {path}, with this position."), soft_wrap=True)
        command = f"cwm repair {self._address}"
        if self._game.pack.bundled:
            command += f" --records {path} --out FOLDER"
        out.print(plain(f"To correct the game: {command}"), soft_wrap=True)

    def _say_how_to_resume(self, news: str, path: Path) -> None:
        command = f"cwm play {self._address} --resume {shlex.quote(str(path))}"
        out.print(plain(f"{news} To go on: {command}"), soft_wrap=True)
