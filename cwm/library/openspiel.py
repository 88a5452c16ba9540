"""A pack as an OpenSpiel game, with its code still in the sandbox."""

import copyreg
import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel

from cwm.errors import InputError, ModelError
from cwm.game.cache import digest
from cwm.game.contract import CHANCE
from cwm.game.pack import Pack
from cwm.library.actions import Numbering, listed_moves, numbering_of
from cwm.library.game import Game, pack_of
from cwm.library.observations import Arrays, arrays_of, public_keys
from cwm.library.position import checked_seat
from cwm.library.stored import stored
from cwm.library.worlds import Worlds
from cwm.referees.outline import survey
from cwm.runtime.engine import open_model
from cwm.runtime.node import Node
from cwm.runtime.stepper import Stepper
from cwm.spiel.game import GAME_NAME, BridgeGame, BridgeState, _replayed, game_type
from cwm.spiel.observer import Kind, Observer
from cwm.spiel.terms import Outline

MOST_WORLDS_AT_ONCE = 32


def to_openspiel(
    game: Game | Pack | str | Path,
    *,
    max_actions: int | None = None,
    stable_actions: bool = False,
    spare_actions: int = 0,
    features: bool = True,
) -> pyspiel.Game:
    """The game's model as a `pyspiel.Game`, for OpenSpiel's algorithms.

    Action `n` is the nth legal move in sorted order, and `action_to_string` names it.
    `max_actions` bounds the legal moves of a position; by default it is estimated by play. With
    `stable_actions`, the players' moves have the numbers of `to_pettingzoo` instead. Tensors are
    the pack's features, or else an encoding of the observation. Rewards are paid at the end.
    One worker for each game lasts as long as the process.
    """
    pack = pack_of(game)
    if spare_actions and not stable_actions:
        raise InputError("spare_actions needs stable_actions=True.")
    key = f"p{pack.digest[:16]}-{max_actions or 0}"
    key += f"-stable{spare_actions}" * bool(stable_actions) + "-encoded" * (not features)
    if stable_actions and (listed := listed_moves(pack)) is not None:
        key += f"-listed{digest(listed)[:12]}"
    if key not in _bridges:
        spare = spare_actions if stable_actions else None
        bridge = _bridges[key] = _Bridge(pack, key, max_actions, spare, features=features)
        pyspiel.register_game(game_type(bridge.outline, tensors=True), _PackGame)
    return _PackGame({"pack": key})


class _Bridge(Stepper):
    """All that the games and states for one key share. A state reaches it through its node."""

    def __init__(
        self, pack: Pack, key: str, max_actions: int | None, spare: int | None, *, features: bool
    ) -> None:
        super().__init__(pack)
        self.key, self._with_features = key, features
        self._worlds = Worlds(self)
        self._pool: tuple[Node, int, int, list[Node]] | None = None
        try:
            outline = stored(pack, Outline, self._survey)
            self.outline = replace(outline, max_actions=max_actions or outline.max_actions)
            self.numbering = None if spare is None else numbering_of(self, spare)
            self.require_room(self.root)
        except BaseException:
            self.close()
            raise

    @functools.cached_property
    def arrays(self) -> Arrays:
        return arrays_of(self, features=self._with_features)

    def numbering_at(self, node: Node) -> Numbering | None:
        return None if node.player == CHANCE else self.numbering

    def require_room(self, node: Node) -> None:
        most = self.outline.max_actions
        if len(node.legal) > most and not self.numbering_at(node):
            raise ModelError(
                f"A position has {len(node.legal):,} legal actions, and OpenSpiel was told of"
                f" {most:,} at most. Pass a higher max_actions."
            )

    def number_of(self, node: Node, action: str) -> int:
        if numbering := self.numbering_at(node):
            return next(n for n, name in numbering.of(node.legal).items() if name == action)
        return node.legal.index(action)

    def world(self, node: Node, seat: int, sampler: Callable[[], float]) -> Node:
        """A search asks many times for one node, so worlds are fetched in growing batches."""
        if not self.pack.hidden:
            return node
        if not self._pool or self._pool[:2] != (node, seat):
            self._pool = node, seat, 1, self._worlds.draw(node, seat, 1, int(sampler() * 2**53))
        elif not self._pool[3]:
            batch = min(2 * self._pool[2], MOST_WORLDS_AT_ONCE)
            self._pool = node, seat, batch, self._worlds.more(node, seat, batch)
        return self._pool[3].pop()

    def _survey(self) -> Outline:
        with open_model(self.pack) as engine:
            return survey(self.pack, engine)


_bridges: dict[str, _Bridge] = {}


class _PackGame(BridgeGame):
    """What `pyspiel.load_game` builds, as it does to read a serialized state."""

    def __init__(self, parameters: dict[str, str]) -> None:
        if (key := parameters["pack"]) not in _bridges:
            raise InputError("Call to_openspiel on this pack first, in this process.")
        bridge = _bridges[key]
        actions = bridge.numbering.size if bridge.numbering else None
        super().__init__(bridge.outline, key, actions=actions, tensors=True)
        self._bridge = bridge

    def new_initial_state(self) -> "_PackState":
        kind = _NumberedState if self._bridge.numbering else _PackState
        return kind(self, self._bridge.root)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Observer:
        wanted, bridge, perfect = Kind.of(kind, params), self._bridge, self.outline.perfect
        if wanted.is_a_view:
            return _TensorObserver(wanted, bridge.arrays, perfect=perfect)
        return Observer(wanted, perfect=perfect, public_keys=() if perfect else public_keys(bridge))


class _TensorObserver(Observer):
    def __init__(self, kind: Kind, arrays: Arrays, *, perfect: bool) -> None:
        super().__init__(kind, perfect=perfect)
        self._arrays = arrays
        self.tensor = self.dict["observation"] = np.zeros(arrays.size, np.float32)

    def set_from(self, state: "_PackState", player: int) -> None:
        self.tensor[:] = self._arrays.of(state.line, player)


class _PackState(BridgeState):
    line: Any  # a node, whose stepper is a `_Bridge`

    def legal_actions(self, player: int | None = None) -> list[int]:
        """Python's callers are spared the way through C++ and back."""
        if player is None:
            return self._legal_actions(self.line.player)
        legal: list[int] = super().legal_actions(player)
        return legal

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "_PackState":
        bridge = self.line.stepper
        world = bridge.world(self.line, checked_seat(self.line, player), sampler)
        state: _PackState = self.get_game().new_initial_state()
        for node in world.line()[1:]:
            state.apply_action(bridge.number_of(state.line, node.action))
        return state

    def _apply_action(self, action: int) -> None:
        node = self.line
        if not 0 <= action < len(node.legal):
            raise InputError(f"Action {action} is not legal here.")
        bridge = node.stepper
        node = bridge.step(node, node.legal[action])
        if len(node.legal) > bridge.outline.max_actions:
            bridge.require_room(node)
        self.line = node


class _NumberedState(_PackState):
    """The players' moves have their stable numbers. Chance's keep their place in sorted order."""

    def _moves(self) -> dict[int, str]:
        numbering, legal = self.line.stepper.numbering_at(self.line), self.line.legal
        return numbering.of(legal) if numbering else dict(enumerate(legal))

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self._moves())

    def _apply_action(self, action: int) -> None:
        if (name := self._moves().get(action)) is None:
            raise InputError(f"Action {action} is not legal here.")
        super()._apply_action(self.line.legal.index(name))

    def _action_to_string(self, player: int, action: int) -> str:
        names = self.line.stepper.numbering.names
        if player != CHANCE and 0 <= action < len(names):
            return str(names[action])
        return self._moves().get(action, f"#{action}")


def _reduced(node: Any) -> tuple[Any, ...]:
    return _replayed, (f"{GAME_NAME}(pack={node.stepper.key})", node.actions())


copyreg.pickle(Node, _reduced)
