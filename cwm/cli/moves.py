"""Understand a line that a person typed: a move, however loosely written, or a command."""

import difflib
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from cwm.errors import InputError
from cwm.game.limits import MAX_ACTION_LENGTH
from cwm.report.text import in_order


@dataclass(frozen=True)
class Usage:
    argument: str
    summary: str


COMMANDS = {
    "hint": Usage("", "Ask the search what it would play in your place."),
    "why": Usage("", "See the best few moves, what should follow, and what others may hold."),
    "undo": Usage("", "Take back your last move and the replies to it."),
    "moves": Usage("[START]", "List the legal moves, or those that start with START."),
    "board": Usage("", "Draw the board again."),
    "rules": Usage("", "Read the rules."),
    "save": Usage("[FILE]", "Save the game, to go on later with --resume."),
    "review": Usage("", "When the game is over, see where it was won and lost."),
    "report": Usage("WORDS", "Say what the game gets wrong here, for `cwm repair`."),
    "help": Usage("", "Show this list."),
    "quit": Usage("", "Leave."),
}
_ALIASES = {"?": "help", "exit": "quit"}
_SHOWN_CANDIDATES = 8
_MARKS = "+#*!? "  # for a check or a hit, which say what a move does and not which it is

# A whole number with its sign, or any one character that does more than separate.
_TOKEN = re.compile(r"(?<![\w)\]])-\d+|\d+|[^\s,;:/()\[\]_-]")


class IllegalMoveError(InputError):
    """The line is no legal move and no command."""


class AmbiguousMoveError(InputError):
    """The line fits several legal moves."""


@dataclass(frozen=True)
class Command:
    name: str
    argument: str = ""


def interpret(line: str, legal: Sequence[str], known: Collection[str] = ()) -> str | Command:
    """The move or command in `line`: a whole move first, then a command, then part of a move.

    What may be a move in its own right, as all that are `known` are, is never made into another.
    """
    text = line.strip()
    typed = _tokens(text)
    if line in legal:
        return line
    if move := _only(text, legal, lambda move: move.strip() == text):
        return move
    if text.startswith("/") and (command := _command(text[1:])):
        return command
    if move := _only(text, legal, lambda move: _folded(move) == _folded(text)):
        return move
    if typed and (move := _only(text, legal, lambda move: _tokens(move) == typed)):
        return move
    if command := _command(text):
        return command
    if typed and (move := _only(text, legal, lambda move: _abbreviates(typed, _tokens(move)))):
        if _leaves_no_doubt(typed, move) and all(_tokens(other) != typed for other in known):
            return move
        raise IllegalMoveError(f"{text[:80]!r} is not a legal move here. Did you mean {move!r}?")
    raise IllegalMoveError(f"{text[:80]!r} is not a legal move here. {_advice(text, legal)}")


def quoted_in(rules: str) -> set[str]:
    """The words that the rules put in backticks, as they do the moves that they spell out."""
    return {span for span in re.findall(r"`([^`\n]+)`", rules) if any(map(str.isalpha, span))}


def starting_with(text: str, legal: Sequence[str]) -> list[str]:
    """The moves that someone who has typed `text` may be on the way to."""
    start, typed = _folded(text), _tokens(text)
    return [
        move
        for move in in_order(legal)
        if _folded(move).startswith(start) or (typed and _abbreviates(typed, _tokens(move)))
    ]


def _only(text: str, legal: Sequence[str], fits: Callable[[str], bool]) -> str | None:
    found = in_order([move for move in legal if fits(move)])
    if len(found) > 1:
        rest = len(found) - _SHOWN_CANDIDATES
        choices = ", ".join(map(repr, found[:_SHOWN_CANDIDATES]))
        more = f" and {rest:,} more" if rest > 0 else ""
        raise AmbiguousMoveError(f"{text[:80]!r} is ambiguous: it fits {choices}{more}.")
    return found[0] if found else None


def _abbreviates(typed: list[str], move: list[str]) -> bool:
    """Whether `typed` starts `move`, or is `move` without its label, as 3 is for "take 3"."""
    label = next((index for index, token in enumerate(move) if not token.isalpha()), 0)
    return typed in (move[: len(typed)], move[label:])


def _leaves_no_doubt(typed: list[str], move: str) -> bool:
    """Whether this abbreviation of `move` lacks only its label, its marks or part of a word.

    One that stops between two parts, as O-O does in O-O-O, could be a whole move.
    """
    folded = move.casefold()
    tokens = list(_TOKEN.finditer(folded))
    if typed != [token[0] for token in tokens[: len(typed)]]:
        return True
    cut = tokens[len(typed) - 1].end()
    if not folded[cut:].strip(_MARKS):
        return True
    words = (word[0] for word in re.finditer(r"[^\W_]+", folded) if word.start() < cut < word.end())
    word = next(words, "")
    initials = len(word) <= 3 and word.upper() in move  # as NE is, where N is a move too
    return word.isalpha() and len(set(word)) > 1 and not initials


def _command(text: str) -> Command | None:
    word, *rest = text.split(maxsplit=1) or [""]
    name = _ALIASES.get(word.lower(), word.lower())
    if name in COMMANDS and (COMMANDS[name].argument or not rest):
        return Command(name, *rest)
    return None


def _advice(text: str, legal: Sequence[str]) -> str:
    start = _folded(text[:MAX_ACTION_LENGTH])
    choices = {_folded(choice): choice for choice in (*legal, *COMMANDS)}
    nearest = [name for name in COMMANDS if start and name.startswith(start)]
    nearest += [choices[near] for near in difflib.get_close_matches(start, choices, n=1)]
    if nearest:
        return f"Did you mean {nearest[0]!r}?"
    return "Type `moves` for the legal ones, or `help`."


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold())
