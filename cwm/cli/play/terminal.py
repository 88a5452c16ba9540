"""A session in the terminal: show each person their view, and pass on what they type."""

import contextlib
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.table import Table
from rich.text import Text

from cwm.cli.board import log_fault_lines, move_list, rules_page, seat_panel
from cwm.cli.console import err, out, plain, print_trimmed
from cwm.cli.moves import COMMANDS, Command, interpret, quoted_in, starting_with
from cwm.cli.play import coaching, narration
from cwm.cli.prompt import Prompt
from cwm.errors import CwmError, InputError
from cwm.game.contract import CHANCE
from cwm.game.store import split_options
from cwm.play.replays import stage_for
from cwm.play.session import Session
from cwm.play.views import SeatView


class Terminal:
    """`address` is the game as the command line named it, for the commands that we suggest."""

    def __init__(self, session: Session, *, address: str) -> None:
        self._session = session
        self._pack = session.pack
        self._address = address
        self._prompt = Prompt()
        self._viewer: int | None = None
        # By seat, how many actions that person has been told of, and the moves that they have met.
        self._told = {seat: session.recap_from(seat) for seat in session.people}
        self._met = {seat: quoted_in(self._pack.rules) for seat in session.people}
        self._autosave_failing = False
        self._knows_why = False

    def run(self) -> None:
        out.print(plain(narration.greeting(self._session)), style="bold")
        out.print(f"Type a move, or: {', '.join(COMMANDS)}.", style="dim")
        try:
            while self._step():
                pass
        except EOFError:
            if not self._prompt.interactive:
                out.print("The input ended before the game did.")
        finally:
            self._say_goodbye()

    def _step(self) -> bool:
        """Bring about the next action, or an undo. False when the people leave."""
        session = self._session
        if (seat := session.waiting_for) is not None:
            return self._converse(self._show(seat))
        if session.over:
            view = self._show(session.people[0] if self._viewer is None else self._viewer)
            return self._prompt.interactive and self._converse(view)
        if session.mover == CHANCE:
            session.step()
            return True
        if self._viewer is None and len(session.people) == 1:
            self._show(session.people[0])
        with self._waiting(session.mover, narration.name_of(session, session.mover)):
            session.step()
        return True

    @contextlib.contextmanager
    def _waiting(self, seat: int, name: str) -> Iterator[None]:
        if not self._prompt.interactive:
            yield
            return
        with err.status("") as status:
            if not (ready := self._session.readiness(seat)).done():
                status.update(narration.waiting(f"{name} is getting ready"))
                ready.exception()  # waits
            status.update(narration.waiting(f"{name} is thinking"))
            yield

    def _status(self, what: str) -> contextlib.AbstractContextManager[object]:
        if self._prompt.interactive:
            return err.status(narration.waiting(what))
        return contextlib.nullcontext()

    def _show(self, seat: int) -> SeatView:
        """Bring the person in `seat` up to date."""
        session, hidden = self._session, self._pack.hidden
        if hidden and len(session.people) > 1 and seat != self._viewer:
            self._hand_over(seat)
        self._viewer = seat
        events, view = session.events(seat, self._told[seat]), session.view(seat)
        self._met[seat].update(view.legal_actions, (e.action for e in events if e.action))
        if len(session.people) > 1 and any(event.words for event in events):
            out.print(f"To player {seat}:", style="dim")  # who "you" is
        _print(narration.log(session, events))
        self._told |= dict.fromkeys([seat] if hidden else session.people, session.length)
        self._draw(view)
        if session.saves.failure and not self._autosave_failing:
            _warn(f"The game is not being saved as you play. {session.saves.failure}")
        self._autosave_failing = session.saves.failure is not None
        session.prepare()
        return view

    def _hand_over(self, seat: int) -> None:
        if self._prompt.interactive:
            out.file.write("\x1b[H\x1b[2J\x1b[3J")  # the screen and its scrollback
            out.file.flush()
            self._prompt.read(f"Pass the keyboard to player {seat}, then press Enter. ", seat)

    def _draw(self, view: SeatView) -> None:
        out.print()
        out.print(seat_panel(self._pack, view.board, view.seat))
        if view.result:
            _print(narration.ending(self._session, view.result))
            _print(log_fault_lines(self._session.log_faults))
            self._offer_review()
            return
        if view.scores and any(view.scores):
            out.print(plain(f"Score: {narration.scores(self._session, view.scores)}"))
        if view.decisions_left is not None:
            out.print(f"Moves left before the turn cap: {view.decisions_left:,}", style="dim")
        if view.legal_actions:
            out.print(move_list(view.legal_actions, width=out.width, lines=3))

    def _converse(self, view: SeatView) -> bool:
        """Read lines until one changes the position. False if the person leaves instead."""
        message = "Your move> " if len(self._session.people) == 1 else f"Player {view.seat}> "
        if view.result:
            message = "Enter to leave, or review, undo, save, report> "
        while True:
            line = self._prompt.read(message, view.seat, view.legal_actions)
            if not line.strip():
                if view.result:
                    return False
                continue
            try:
                meant = interpret(line, view.legal_actions, known=self._met[view.seat])
                if isinstance(meant, str):
                    self._session.play(view.seat, meant)
                    return True
                if meant.name == "quit":
                    return False
                if meant.name == "undo":
                    self._undo()
                    return True
                self._obey(meant, view)
            except CwmError as error:
                _warn(error)

    def _undo(self) -> None:
        self._session.undo()
        self._told = {seat: min(told, self._session.length) for seat, told in self._told.items()}
        out.print("Move taken back.")

    def _obey(self, command: Command, view: SeatView) -> None:
        match command.name:
            case "hint" | "why" if view.result:
                raise InputError("The game is over.")
            case "hint":
                with self._waiting(view.seat, "The search"):
                    advice = self._session.hint(view.seat)
                _print(narration.hint(self._session, advice))
                if not self._knows_why:
                    out.print("Type `why` to compare the best few moves.", style="dim")
                self._knows_why = True
            case "why":
                self._knows_why = True
                with self._status("The coach is thinking"):
                    why = self._session.why(view.seat)
                coaching.show(self._session, why)
            case "review":
                self._review()
            case "moves":
                moves = starting_with(command.argument, view.legal_actions)
                out.print(move_list(moves, width=out.width) if moves else "No such legal move.")
            case "board":
                self._draw(view)
            case "rules":
                print_trimmed(rules_page(self._pack.rules))
            case "save":
                self._say_how_to_resume("Saved.", self._session.saves.save(command.argument))
            case "report":
                self._report(command.argument)
            case _:
                table = Table.grid(padding=(0, 3))
                for name, usage in COMMANDS.items():
                    table.add_row(f"{name} {usage.argument}", usage.summary)
                print_trimmed(table)
                out.print("Case and spaces are ignored, and the start of a word will do for it.")
                out.print("If a move has a command's name, write the command as /hint.")

    def _review(self) -> None:
        from cwm.cli import review  # it loads what play does without

        record = self._session.record()
        with stage_for(record, self._pack) as stage:
            review.show(record, stage)

    def _offer_review(self) -> None:
        saves = self._session.saves
        if self._prompt.interactive:
            out.print("Type `review` to see where the game was won and lost.")
        elif saves.begun and not saves.failure:
            command = shlex.join(["cwm", "review", str(saves.autosave_path)])
            out.print(plain(f"To see where it was won and lost: {command}"), soft_wrap=True)

    def _report(self, problem: str) -> None:
        if not problem:
            raise InputError("Say what is wrong, as in: report a king may move backwards too")
        path = self._session.saves.report(problem)
        out.print(plain(f"Noted in {path}, with this position."), soft_wrap=True)
        command = f"cwm repair {shlex.quote(str(split_options(self._address)[0]))}"
        if self._pack.bundled:
            command += f" --records {path} --out FOLDER"
        out.print(plain(f"To correct the game: {command}"), soft_wrap=True)

    def _say_goodbye(self) -> None:
        if not self._session.over:
            _print(log_fault_lines(self._session.log_faults))
        saves = self._session.saves
        if saves.failures:
            lost = f" The latest moves are not saved. {saves.failure}" if saves.failure else ""
            _warn(f"{saves.failures:,} autosave{'s' * (saves.failures > 1)} failed.{lost}")
        if saves.kept:
            self._say_how_to_resume("The game so far is kept.", saves.kept)

    def _say_how_to_resume(self, news: str, path: Path) -> None:
        command = shlex.join(["cwm", "play", self._address, "--resume", str(path)])
        out.print(plain(f"{news} To go on: {command}"), soft_wrap=True)


def _print(lines: Iterable[Text]) -> None:
    for line in lines:
        out.print(line)


def _warn(message: object) -> None:
    out.print(plain(message), style="yellow", soft_wrap=True)
