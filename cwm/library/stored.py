"""What is learned about a game by seeded play, kept so that it is learned once."""

import contextlib
from collections.abc import Callable
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from cwm.game import cache
from cwm.game.code import Part
from cwm.game.pack import Pack

FORMAT = 1  # of all that is stored, and of the play that finds it

Found = TypeVar("Found")


def stored(pack: Pack, kind: type[Found], find: Callable[[], Found]) -> Found:
    adapter = TypeAdapter(kind)
    settings = pack.settings.model_dump(exclude_none=True)
    key = cache.digest(FORMAT, kind.__name__, pack.digest_of(Part.MODEL), settings)
    with contextlib.suppress(ValidationError):
        return adapter.validate_json(cache.recall("survey", key) or b"")
    found = find()
    cache.remember("survey", key, adapter.dump_json(found))
    return found
