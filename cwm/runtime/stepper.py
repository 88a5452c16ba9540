"""A game's tree, grown on demand. The states stay in a worker, and nodes know them by number."""

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from cwm.errors import InputError, ModelError
from cwm.game.code import Part
from cwm.game.engine import IllegalActionError
from cwm.game.pack import Pack
from cwm.runtime.choices import ShortAnswers, checked_choice
from cwm.runtime.machine_code import MachineCode
from cwm.runtime.node import Choice, Node
from cwm.runtime.program import GARBLED, Program
from cwm.runtime.seating import require_matching_kernel
from cwm.worker.calls import Call, Reply
from cwm.worker.calls.engine import Render
from cwm.worker.calls.stepping import (
    KEPT_STATES,
    SHORT_STEP,
    START,
    Facts,
    Follow,
    GatherMoves,
    MapStates,
    Observe,
    PrepareFeatures,
    ReadFeatures,
    ResampleLine,
    Route,
)

REMEMBERED_NODES = 50_000  # one with many legal actions counts for more
NARROW = 64  # legal actions
STATES_A_CALL = 256
STEPS_BEFORE_MAPPING = 500  # so that a glance at a game does not pay for all its states
_NOT_HELD = -KEPT_STATES - 1
_CALLS: list[type[Call[Any]]] = [Follow, GatherMoves, MapStates, Render, ResampleLine]

Answer = TypeVar("Answer")


class Stepper:
    """One worker for a pack's model. If it is lost, the next one replays what is needed."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._known: dict[tuple[Node, str], Node] = {}
        self._program = self._new_program(_CALLS)
        self._lock = threading.RLock()
        self._answers = ShortAnswers(pack.players)
        self._weight = 0  # of the known nodes
        self._next = 0  # the number for the next state
        self._oldest = 0  # no state with a lower number is held
        self.closed = self._has_compiler = self._mapped = False
        try:
            facts = self.ask(Follow((START, [], 0), 1))
            if not facts:
                raise ModelError(GARBLED)
            self._require_players(facts[0][3])
            self.root = Node(self, None, "", self._choice(facts[0]), START)
        except BaseException:
            self.close()
            raise

    def ask(self, call: Call[Reply]) -> Reply:
        self.require_open()
        with self._lock:
            return self._program.ask(call)

    def require_open(self) -> None:
        if self.closed:
            raise InputError(f"{self.pack.label} has been closed. Open it again.")

    def step(self, parent: Node, action: str) -> Node:
        """As `follow` for one action. Every line of the usual case counts, for speed.

        Only the children of a node that was met twice are remembered, since holding on to whole
        random games costs more than it saves.
        """
        if parent.revisited and (node := self._known.get((parent, action))):
            node.revisited = True
            return node
        if parent.following:
            node = Node(self, parent, action, parent.following[action], _NOT_HELD)
        else:
            with self._lock:
                number, line = self._next, None
                if parent.number > number - KEPT_STATES and "\n" not in action:
                    self._next = number + 1
                    request = SHORT_STEP % (parent.number, number, action.encode())
                    line = self._program.ask_short(request)
                if not (line and (choice := self._answers[line])):
                    return self._grow(parent, [action])
                node = Node(self, parent, action, choice, number)
                if number > STEPS_BEFORE_MAPPING and not self._mapped:
                    self._map_states()
        return self._remember(node) if parent.revisited else node

    def follow(self, node: Node, actions: Sequence[str]) -> Node:
        """The node after `actions`, in few round trips. The worker must know them to be legal."""
        done = 0
        while done < len(actions):
            if child := self._known.get((node, actions[done])):
                node, done = child, done + 1
            else:
                node = self._grow(node, list(actions[done : done + STATES_A_CALL]))
                done += STATES_A_CALL
        return node

    def observe(self, node: Node, earlier: int) -> None:
        """Fill in the observations of `node` and of `earlier` nodes before it."""
        nodes = [node]
        while len(nodes) <= min(earlier, STATES_A_CALL) and (parent := nodes[-1].parent):
            nodes.append(parent)
        nodes.reverse()
        actions = [each.action for each in nodes[1:]]
        seen = self._along(nodes[0], actions, lambda route: Observe(route, len(nodes)))
        if len(seen) != len(nodes) or any(len(each) != self.pack.players for each in seen):
            raise ModelError("get_observations must return a list with one dict per player")
        for each, observations in zip(nodes, seen, strict=True):
            self._remember(each).seen = observations

    def features(self, node: Node) -> list[list[int]]:
        """By seat, the features that are on. The rules must not have ended the game."""
        if node.features is None:
            read = functools.partial(ReadFeatures, players=self.pack.players)
            with self._lock:
                if not (found := self._along(node, [], read) if self._has_compiler else []):
                    self._compile_features()
                    found = self._along(node, [], read)
            if len(found) != self.pack.players:
                raise ModelError(GARBLED)
            node.features = found
        return node.features

    def close(self) -> None:
        self.closed = True
        self._known.clear()
        self._program.close()

    def _new_program(self, calls: list[type[Call[Any]]]) -> Program:
        parts = Part.MODEL, Part.INFERENCE, Part.KERNEL, Part.FEATURES
        return Program(self.pack.code(*parts), calls)

    def _compile_features(self) -> None:
        self.require_open()
        if not self._has_compiler:
            require_matching_kernel(self.pack)
            self._program.close()
            self._program, self._has_compiler = self._new_program([*_CALLS, ReadFeatures]), True
        kept = MachineCode("features", self.pack.digest_of(Part.KERNEL, Part.FEATURES))
        kept.keep(self.ask(PrepareFeatures(self.pack.hidden, kept.saved)))

    def _grow(self, node: Node, actions: list[str]) -> Node:
        with self._lock:
            found = self._along(node, actions, lambda route: Follow(route, len(actions)))
            if len(found) != len(actions):
                raise ModelError(GARBLED)
            first = self._next - len(actions)
            for number, (action, facts) in enumerate(zip(actions, found, strict=True), first):
                if action not in node.legal:
                    raise IllegalActionError(node.depth, action)
                node = self._remember(Node(self, node, action, self._choice(facts), number))
            return node

    def _remember(self, node: Node) -> Node:
        self._weight += 1 + len(node.legal) // NARROW
        if self._weight > REMEMBERED_NODES:
            self._known.clear()
            self._weight = 0
        if node.parent:
            node.parent.revisited = True
            self._known[node.parent, node.action] = node
        return node

    def _along(
        self, node: Node, actions: list[str], call: Callable[[Route], Call[Answer | None]]
    ) -> Answer:
        """Ask about the route through `node` and `actions`, from the nearest state that is held."""
        with self._lock:
            for _ in range(2):
                oldest = max(self._oldest, self._next - KEPT_STATES)
                base, replayed = node, []
                while base.parent and base.number < oldest:
                    replayed.append(base)
                    base = base.parent
                replayed.reverse()
                first, route = self._next, [each.action for each in replayed] + actions
                self._next += len(route)
                answer = self.ask(call((base.number, route, first)))
                if answer is not None:
                    for number, each in enumerate(replayed, first):
                        each.number = number
                    return answer
                self._oldest = self._next  # it is a new worker
        raise ModelError(GARBLED)

    def _map_states(self) -> None:
        """From now on, lines from the root of a small game need the worker only to be observed."""
        self._mapped = True
        if not (atlas := self.ask(MapStates())):
            return
        choices = [self._choice(facts)._replace(following={}) for facts, _ in atlas]
        for choice, (_, places) in zip(choices, atlas, strict=True):
            if not all(0 <= places.get(action, -1) < len(choices) for action in choice.legal):
                raise ModelError(GARBLED)
            assert choice.following is not None
            choice.following.update({action: choices[places[action]] for action in choice.legal})
        if choices[0].legal == self.root.legal:
            self.root.following = choices[0].following
            self._known.clear()

    def _choice(self, facts: Facts) -> Choice:
        return checked_choice(facts, self.pack.players)

    def _require_players(self, rewards: Any) -> None:
        if isinstance(rewards, list) and len(rewards) != self.pack.players:
            raise InputError(
                f"{self.pack.label}: game.toml says players = {self.pack.players}, but the model"
                f" has rewards for {len(rewards)}."
            )
