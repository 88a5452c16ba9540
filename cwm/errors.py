"""The errors that cross package boundaries."""

import difflib
from collections.abc import Iterable


class CwmError(Exception):
    """A failure whose message is written for the user."""


class InputError(CwmError):
    """A mistake in a name, an option or a file."""


class ModelError(CwmError):
    """A game's code crashed, hung or broke the contract. An LLM can act on the message."""

    def __init__(self, *args: object, file: str | None = None) -> None:
        super().__init__(*args)
        self.file = file  # the pack's file that is at fault, where that is known


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is none of `choices`, with the nearest one."""
    valid = sorted(choices)
    message = f"Unknown {kind} {name[:80]!r}."
    if nearest := difflib.get_close_matches(name[:80].lower(), valid, n=1, cutoff=0.5):
        message += f" Did you mean {nearest[0]!r}?"
    elif valid:
        message += f" Choose from: {', '.join(valid)}."
    return InputError(message)
