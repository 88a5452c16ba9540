"""What playing a model shows of its information: whether any is hidden, and whether it leaks."""

from dataclasses import dataclass

from cwm.game.code import Code, Part
from cwm.game.contract import Information
from cwm.game.pack import OPENSPIEL_PREFIX, Pack
from cwm.game.playout import derive_seed
from cwm.runtime.program import Program
from cwm.validation.report import Failure
from cwm.validation.wording import show
from cwm.worker.calls.probes import ForkGame, Forks, Twins

_GAMES = 100
_ACTIONS = 1_500


@dataclass(frozen=True)
class Shape:
    length: int  # of the play that it rests on, in actions
    hidden: Twins | None = None  # the games differ
    leak: Twins | None = None  # the player's own legal actions differ

    @property
    def information(self) -> Information:
        return "imperfect" if self.hidden else "perfect"


def measure_shape(code: Code, *, seed: int = 0, cap: int | None = None) -> Shape:
    """Play the model at random. A fault in it raises `ModelError`."""
    games: list[Forks] = []
    played = 0
    with Program(code, [ForkGame]) as program:
        while len(games) < _GAMES and played < _ACTIONS:
            games.append(program.ask(ForkGame(derive_seed(seed, played, len(games)), cap)))
            played += games[-1].length
    hidden, leaks = [game.hidden for game in games], [game.leak for game in games]
    return Shape(played, _shortest(hidden), _shortest(leaks))


def _shortest(found: list[Twins | None]) -> Twins | None:
    return min(filter(None, found), key=lambda pair: len(pair.lines[0]), default=None)


def _both(twins: Twins) -> str:
    return f"the actions {show(twins.lines[0], 3000)} and {show(twins.lines[1], 3000)}"


def check_shape(pack: Pack, *, seed: int) -> list[Failure]:
    """Hold the kind of information in game.toml to the model, and legal actions to the view."""
    shape = measure_shape(pack.code(Part.MODEL), seed=seed, cap=pack.settings.turn_cap)
    if pack.information == "imperfect" and (leak := shape.leak):
        message = (
            f"Player {leak.player} has the same view after {_both(leak)}, but other legal actions:"
            f" {show(leak.legal)}. A player's legal actions must follow from what it has seen."
        )
        return [Failure("view", message, leak.lines[0])]
    # OpenSpiel states the kind itself, and its observations may leave out what the actions tell.
    stated = (pack.settings.referee or "").startswith(OPENSPIEL_PREFIX)
    if stated or shape.information == pack.information:
        return []
    if hidden := shape.hidden:
        message = (
            f"game.toml says that information is perfect, but {_both(hidden)} are different games,"
            f" and player {hidden.player}'s observations do not show where they parted."
        )
        return [Failure("information", message, hidden.lines[0])]
    if pack.changed:  # a variant may be played with open hands
        return []
    message = (
        "game.toml says that information is imperfect, but in random play get_observations hid"
        " nothing from any player."
    )
    return [Failure("information", message)]
