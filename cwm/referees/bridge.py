"""A pack as an OpenSpiel game, with its code still in the sandbox."""

import functools
import random
from dataclasses import replace
from pathlib import Path

import pyspiel

from cwm.errors import InputError
from cwm.game.contract import CHANCE, Engine, Observation, Position
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.game.pack import Pack
from cwm.game.playout import playout, returns_of
from cwm.game.store import load_pack
from cwm.runtime.engine import open_model
from cwm.spiel.game import BridgeGame, game_type
from cwm.spiel.terms import Outline

SURVEY_GAMES = 30
SURVEY_POSITIONS = 30_000  # which make it fewer games where they are very long
ACTION_MARGIN = 4  # times the most legal actions that random play met
REMEMBERED_POSITIONS = 20_000

Moves = tuple[str, ...]


def to_openspiel(game: Pack | str | Path, *, max_actions: int | None = None) -> pyspiel.Game:
    """The game's model as a `pyspiel.Game`, for OpenSpiel's algorithms.

    Action `n` is the nth legal move in sorted order, and `action_to_string` names it. Rewards are
    paid at the end. There are information-state and observation strings, but no tensors.
    `max_actions` bounds the legal moves of a position; by default it is estimated by play.
    One worker for each pack lasts as long as the process.
    """
    pack = game if isinstance(game, Pack) else load_pack(game)
    key = f"p{pack.digest[:16]}-{max_actions or 0}"
    if key not in _opened:
        engine = open_model(pack)
        outline = survey(pack, engine)
        outline = replace(outline, max_actions=max_actions or outline.max_actions)
        _opened[key] = _EngineModel(engine), outline
        pyspiel.register_game(game_type(outline), _PackGame)
    return _PackGame({"pack": key})


def survey(pack: Pack, engine: Engine) -> Outline:
    """What the pack states about itself, filled in from seeded random play."""
    rng = random.Random(0)
    games: list[list[Position]] = []
    while len(games) < SURVEY_GAMES and sum(map(len, games)) < SURVEY_POSITIONS:
        games.append(playout(engine, rng, turn_cap=pack.settings.turn_cap)[1])
    results = [returns_of(positions) for positions in games]
    seen = {total for result in results for total in result}
    # Random play seldom meets the extremes of a game that is played for points.
    margin = max(seen) - min(seen) or 1.0
    low, high = (-1.0, 1.0) if seen <= {-1, 0, 1} else (min(seen) - margin, max(seen) + margin)
    positions = [position for game in games for position in game]
    return Outline(
        name=pack.label,
        players=pack.players,
        perfect=pack.information == "perfect",
        min_return=low if pack.min_return is None else pack.min_return,
        max_return=high if pack.max_return is None else pack.max_return,
        zero_sum=all(abs(sum(result)) < 1e-9 for result in results),
        chance=any(position.player == CHANCE for position in positions),
        max_length=pack.max_length or MAX_GAME_LENGTH,
        turn_cap=pack.settings.turn_cap,
        max_actions=ACTION_MARGIN * max(len(position.legal_actions) for position in positions),
    )


class _EngineModel:
    """An engine as a model whose states are move lists."""

    def __init__(self, engine: Engine) -> None:
        self._position = functools.lru_cache(REMEMBERED_POSITIONS)(engine.position)

    def get_initial_state(self) -> tuple[Moves, Position]:
        return (), self._position(())

    def apply_action(self, state: tuple[Moves, Position], action: str) -> tuple[Moves, Position]:
        moves = (*state[0], action)
        return moves, self._position(moves)

    def get_current_player(self, state: tuple[Moves, Position]) -> int:
        return state[1].player

    def get_legal_actions(self, state: tuple[Moves, Position]) -> list[str]:
        return state[1].legal_actions

    def get_chance_probabilities(self, state: tuple[Moves, Position]) -> dict[str, float]:
        return state[1].chance_probabilities or {}

    def get_rewards(self, state: tuple[Moves, Position]) -> list[float]:
        return state[1].rewards

    def get_observations(self, state: tuple[Moves, Position]) -> list[Observation]:
        return state[1].observations


_opened: dict[str, tuple[_EngineModel, Outline]] = {}


class _PackGame(BridgeGame):
    """What `pyspiel.load_game` builds, as it does to read a serialized state."""

    def __init__(self, parameters: dict[str, str]) -> None:
        if (key := parameters["pack"]) not in _opened:
            raise InputError("Call to_openspiel on this pack first, in this process.")
        super().__init__(*_opened[key], key)
