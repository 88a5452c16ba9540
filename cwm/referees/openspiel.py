"""Load an OpenSpiel game by name, in the notation that we have for it."""

import functools
import importlib
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyspiel

from cwm.errors import InputError, ModelError, unknown
from cwm.game.engine import LocalEngine
from cwm.game.pack import OPENSPIEL_PREFIX
from cwm.game.playout import random_action
from cwm.referees.adapter import SpielModel
from cwm.referees.backgammon import Backgammon
from cwm.referees.bargaining import Bargaining
from cwm.referees.gin_rummy import GinRummy
from cwm.referees.grids import COLUMNS, ConnectFour, InARow
from cwm.referees.hearts import Hearts
from cwm.referees.leduc_poker import LeducPoker
from cwm.referees.othello import Othello

# These notations describe the default rules only.
NOTATIONS: dict[str, type[SpielModel]] = {
    "backgammon": Backgammon,
    "bargaining": Bargaining,
    "gin_rummy": GinRummy,
    "leduc_poker": LeducPoker,
}
# These must be asked for, since stored packs use the same games in OpenSpiel's own strings.
OPTIONAL_NOTATIONS: dict[str, type[SpielModel]] = {
    "hearts(notation=cwm)": Hearts,
    "othello(notation=cwm)": Othello,
}
TRIAL_STEPS = 120
# What the C++ exceptions of a game turn into.
SPIEL_ERRORS = (RuntimeError, ValueError, IndexError, MemoryError)
# What a game written in Python raises where it is unfinished, or lacks its data.
PYTHON_GAME_ERRORS = (AssertionError, AttributeError, KeyError, OSError, TypeError)


@functools.cache
def load_model(spec: str) -> SpielModel:
    """The game that `openspiel:NAME` or `openspiel:NAME(KEY=VALUE,...)` names."""
    text = spec.removeprefix(OPENSPIEL_PREFIX)
    name = text.partition("(")[0]
    if text in OPTIONAL_NOTATIONS:
        return OPTIONAL_NOTATIONS[text](pyspiel.load_game(name))
    if "python_" in text or name not in pyspiel.registered_names():
        importlib.import_module("open_spiel.python.games")  # which registers them, slowly
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        raise unknown("OpenSpiel game", name, kinds)
    try:
        with quiet():
            for key in pyspiel.game_parameters_from_string(text).keys() - {"name"}:
                if key not in kinds[name].parameter_specification:
                    raise unknown(f"{name} parameter", key, kinds[name].parameter_specification)
            game = pyspiel.load_game_as_turn_based(text)
            _refuse_unsupported(game.get_type())
            model = _with_notation(name, game)
            if type(model) is SpielModel:
                _try_out(model)
    except (*SPIEL_ERRORS, *PYTHON_GAME_ERRORS, ModelError) as error:
        reason = " ".join(str(error).split())[:300]
        raise InputError(f"OpenSpiel cannot referee {text[:80]!r}: {reason}") from error
    return model


@contextmanager
def quiet() -> Iterator[None]:
    """Drop what C++ writes to standard error: OpenSpiel prints every exception that it raises."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as null:
            os.dup2(null.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _refuse_unsupported(kind: pyspiel.GameType) -> None:
    if kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        raise ModelError("it is a mean-field game, in which players do not take turns.")
    if kind.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
        raise ModelError("it draws its chance events in private, so a game cannot be replayed.")


def _with_notation(name: str, game: pyspiel.Game) -> SpielModel:
    if name == "connect_four":
        return ConnectFour(game)
    if name in ("tic_tac_toe", "mnk") and (grid := InARow(game)).width <= len(COLUMNS):
        return grid
    if name in NOTATIONS and game.get_parameters() == pyspiel.load_game(name).get_parameters():
        return NOTATIONS[name](game)
    return SpielModel(game)


def _try_out(model: SpielModel) -> None:
    """Play the start of a game, so that what a game does not implement shows now."""
    engine, rng = LocalEngine(model), random.Random(0)
    actions: list[str] = []
    while len(actions) < TRIAL_STEPS and not (position := engine.position(actions)).terminal:
        actions.append(random_action(position, rng))
    model.facts()
