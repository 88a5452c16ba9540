"""The `cwm` command: finds the subcommand, runs it, and turns failures into exit statuses."""

import atexit
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from cwm.cli.console import err, out, plain
from cwm.cli.countdown import countdowns_shown
from cwm.errors import CwmError, InputError, unknown

# Each is the function `command` of cwm.cli.NAME, imported only when it is run.
COMMANDS = {
    "games": "List the games that you can play.",
    "play": "Play a game in the terminal.",
    "serve": "Play in a browser, alone or with friends.",
    "match": "Let agents play each other.",
    "record": "Write sample games to a file.",
    "replay": "Show a recorded game, move by move.",
    "review": "Grade a game's moves, and show where it turned.",
    "new": "Make a playable game from its rules.",
    "check": "Test a game's code.",
    "repair": "Correct a game from new rules or reports.",
    "extend": "Write the optional parts that a game lacks.",
    "draw": "Draw a picture of a game's board.",
    "train": "Learn a game by self-play, for a stronger player.",
    "tournament": "Run a round robin and build its leaderboard.",
    "exam": "Rank LLMs as writers of world models.",
    "analyze": "Playtest a game, or compare its variants.",
    "bench": "Time the search beside OpenSpiel's.",
    "doctor": "Show what works on this machine.",
}
INTERRUPTED = 130


def main(args: Sequence[str] | None = None) -> int:
    """Run the command line and give its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if args is None:
        args = sys.argv[1:]
        atexit.register(gc.freeze)  # the last collection is a fifth of a short command's time
        gc.set_threshold(50_000)  # test games are millions of objects, and form no cycles
    logger, handler = logging.getLogger("cwm"), _Notices(logging.WARNING)
    logger.addHandler(handler)
    if not args or args[0] == "help":
        args = [*args[1:], "--help"]
    try:
        with countdowns_shown():
            status = _root().main(args, prog_name="cwm", standalone_mode=False)
    except KeyboardInterrupt:
        return INTERRUPTED
    except typer.Abort:
        return 1
    except typer.TyperException as error:
        return _fail(error.format_message().replace("Value error, ", ""), 2)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}.", 2)
    except CwmError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    finally:
        logger.removeHandler(handler)
    return status if isinstance(status, int) else 0


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = plain(record.getMessage())
        if record.name == "cwm.exchange":  # the next step for the user, and nothing amiss
            err.print(message, style="bold", soft_wrap=True)
        else:
            err.print(f"Warning: {message}", style="yellow", soft_wrap=True)


class _Commands(TyperGroup):
    """Lists commands from their summaries, and loads only the one that is asked for."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str, Any, list[str]]:
        name, *rest = args
        if name not in COMMANDS:
            raise unknown("command", name, COMMANDS)
        command = _compiled(name, importlib.import_module(f"cwm.cli.{name}").command)
        command.params += [option for option in self.params if option.name == "allow_unconfined"]
        return name, command, rest


def _root() -> TyperGroup:
    return _Commands(
        name="cwm",
        help="Turn a game's rules into a strong player. To begin: cwm play connect_four",
        commands=[TyperCommand(name, short_help=text) for name, text in COMMANDS.items()],
        params=_compiled("cwm", _common_options).params,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        rich_markup_mode=None,
    )


def _compiled(name: str, function: Callable[..., None]) -> Any:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name)(function)
    return typer.main.get_command(app)


def _show_version(given: bool) -> None:
    if given:
        from importlib.metadata import version

        out.print(f"cwm {version('cwm')}")
        raise typer.Exit


def _allow_unconfined(given: bool) -> None:
    if given:
        os.environ["CWM_ALLOW_UNCONFINED"] = "1"


def _common_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            help="Show the version and exit.",
            callback=_show_version,
            expose_value=False,
        ),
    ] = False,
    allow_unconfined: Annotated[
        bool,
        typer.Option(
            "--allow-unconfined",
            help="Run a game's code even if this machine cannot confine it.",
            callback=_allow_unconfined,
            expose_value=False,
        ),
    ] = False,
) -> None:
    """Options that act through their callbacks, so that no command has to pass them on."""


def _fail(message: str, status: int) -> int:
    if message.startswith("  File "):
        message = f"The game's code failed.\n{message}"
    err.print(f"Error: {plain(message)}", style="red", soft_wrap=True)
    return status
