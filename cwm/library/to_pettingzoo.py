"""The way to the PettingZoo environment, which needs an extra."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from cwm.errors import CwmError
from cwm.game.pack import Pack
from cwm.library.game import Game, pack_of

if TYPE_CHECKING:
    from cwm.library.environment import Environment


def to_pettingzoo(
    game: Game | Pack | str | Path,
    *,
    spare_actions: int = 0,
    features: bool = True,
    render_mode: Literal["ansi"] | None = None,
) -> "Environment":
    """The game's model as a PettingZoo AEC environment, in a confined worker until it is closed.

    Action `n` is `action_names[n]`. `spare_actions` adds numbers for legal moves that are not
    among those. Observations are the pack's features, or else an encoding of the observation.
    """
    if not find_spec("pettingzoo"):
        raise CwmError(
            "to_pettingzoo needs PettingZoo. Install cwm with its extra: cwm[pettingzoo]."
        )
    from cwm.library.environment import Environment

    return Environment(pack_of(game), spare_actions, features, render_mode)
