"""Read a person's lines: with completion and history at a terminal, plainly from a pipe."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.patch_stdout import patch_stdout

from cwm.cli.console import out, plain
from cwm.cli.moves import COMMANDS, starting_with

_MAX_COMPLETIONS = 500
_MAX_LINE = 10_000


class Prompt:
    def __init__(self) -> None:
        self.interactive = bool(sys.stdin and sys.stdin.isatty() and out.file.isatty())
        # A history for each seat, so that the up arrow shows nobody else's hidden moves.
        self._sessions: dict[int, PromptSession[str]] = {}

    def read(self, message: str, seat: int, legal: Sequence[str] = ()) -> str:
        """One line. Raises EOFError when there are no more."""
        if self.interactive:
            if seat not in self._sessions:
                self._sessions[seat] = PromptSession(reserve_space_for_menu=4)
            with patch_stdout(raw=True):  # an agent that is getting ready may warn
                session = self._sessions[seat]
                return session.prompt([("bold", message)], completer=MoveCompleter(legal))
        out.print(message, end="")
        data = sys.stdin.buffer.readline(_MAX_LINE) if sys.stdin else b""
        line = data.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        out.print(plain(line), soft_wrap=True)
        if not data:
            raise EOFError
        return line


class MoveCompleter(Completer):
    def __init__(self, legal: Sequence[str]) -> None:
        self._legal = legal

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        if not text and not event.completion_requested:
            return
        for move in islice(starting_with(text, self._legal), _MAX_COMPLETIONS):
            yield Completion(move, -len(text), display=plain(move))
        for name, usage in COMMANDS.items():
            if text and name.startswith(text.lower().removeprefix("/")):
                written = f"/{name}" if text.startswith("/") else name
                yield Completion(written, -len(text), display_meta=usage.summary)
