"""Call a model's optional `describe`, which puts an action into words for one seat."""

import inspect
from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import State
from cwm.game.limits import MAX_WORDS_LENGTH


def has_words(model: Any) -> bool:
    """A helper that only shares the name, and takes other arguments, does not count."""
    try:
        inspect.signature(model.describe).bind("state", "action", "seat")
    except (AttributeError, TypeError, ValueError):
        return False
    return True


def words_for(model: Any, state: State, action: str, seat: int) -> str:
    """What `seat` is told of `action`, which is taken in `state`."""
    words = model.describe(state, action, seat)
    if not isinstance(words, str):
        raise ModelError(f'It must return a string, "" for no line, but gave {repr(words)[:300]}.')
    if len(words) > MAX_WORDS_LENGTH:
        raise ModelError(
            f"It gave {len(words):,} characters, and the limit is {MAX_WORDS_LENGTH:,}:"
            f" {words[:300]!r}..."
        )
    return words
