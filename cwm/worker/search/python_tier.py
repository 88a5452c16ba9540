"""The search run by the interpreter, directly over a model."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import make_dataclass
from typing import Any, NoReturn

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.contract import CHANCE, Model, State, Tier, chance_probabilities
from cwm.game.limits import MAX_GAME_LENGTH
from cwm.worker.calls.search import Table
from cwm.worker.search.guide import plain_guide
from cwm.worker.search.loop import build_search
from cwm.worker.search.tree import EDGE_FIELDS, NODE_FIELDS, STATUS_FIELDS, STEP_FIELDS, Tree
from cwm.worker.steps import Steps, team_numbers


def _records(fields: list[tuple[str, str]]) -> defaultdict[int, Any]:
    """Stands in for a record array, and grows as it is used."""
    return defaultdict(make_dataclass("Record", [(name, Any, 0) for name, _ in fields], slots=True))


def _as_it_is(function: Any) -> Any:
    return function


def _dead_end(state: State) -> NoReturn:
    raise ModelError(
        f"Dead end: there is no legal action in {repr(state)[:1000]}", file=Part.MODEL.file
    )


class PythonTier:
    """A state is a one-item list that holds the model's state; an action is a name's number."""

    name: Tier = "python"
    parallel = False
    network = None
    speed = 20_000  # simulations a second to make room for
    max_nodes = 250_000
    max_edges = 2_000_000

    def __init__(self, model: Model, value: Any, table: Table) -> None:
        players, hidden = table.players, table.hidden
        self._model = model
        self._value = value
        self._names: list[str] = []
        self._numbers: dict[str, int] = {}
        game = Steps(
            team_of=team_numbers(table.teams),
            hidden=hidden,
            new_state=lambda: [None],
            new_actions=list,
            new_rewards=lambda: [0.0] * players,
            new_keys=lambda: [0] * players,
            copy=lambda source, target: target.__setitem__(0, source[0]),
            player=lambda s: model.get_current_player(s[0]),
            legal=self._legal,
            apply=self._apply,
            roll_out=self._roll_out,
            random_outcome=lambda s, rng: self._number(self._outcome(s[0], rng)),
            key=lambda s, seat: hash(repr(model.get_observations(s[0])[seat] if hidden else s[0])),
            value=self._estimate if value else None,
            random_bits=lambda rng: rng.getrandbits(62),
        )
        self.simulate = build_search(game, plain_guide(game, _as_it_is), _as_it_is)

    def new_tree(self, nodes: int, edges: int, slots: int) -> Tree:
        return Tree(
            _records(NODE_FIELDS),
            _records(EDGE_FIELDS),
            memoryview(bytearray(4 * slots)).cast("i"),
            _records(STEP_FIELDS),
            _records(STATUS_FIELDS),
        )

    def new_rng(self, seed: int) -> random.Random:
        return random.Random(seed)

    def encode(self, state: State) -> list[State]:
        return [state]

    def stack(self, worlds: Sequence[Any]) -> Any:
        return worlds

    def action_name(self, world: Any, action: int) -> str:
        return self._names[action]

    def _number(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self._names)
            self._names.append(name)
        return self._numbers[name]

    def _legal(self, s: list[State], out: list[int]) -> int:
        out[:] = map(self._number, sorted(self._model.get_legal_actions(s[0]) or _dead_end(s[0])))
        return len(out)

    def _apply(self, s: list[State], action: int, rewards: list[float]) -> None:
        s[0] = self._model.apply_action(s[0], self._names[action])
        for seat, reward in enumerate(self._model.get_rewards(s[0])):
            rewards[seat] += reward

    def _outcome(self, state: State, rng: random.Random) -> str:
        odds = chance_probabilities(self._model, state)
        point = rng.random()
        for outcome, probability in odds.items():
            if (point := point - probability) < 0:
                return outcome
        return max(odds or _dead_end(state), key=odds.__getitem__)  # the sum was rounded down

    def _roll_out(
        self, s: list[State], rewards: list[float], rng: random.Random, decisions: int
    ) -> None:
        model, state, uniform = self._model, s[0], rng.random
        for _ in range(MAX_GAME_LENGTH):
            mover = model.get_current_player(state)
            if decisions == 0:
                return
            if mover >= 0:
                decisions -= 1
                moves = model.get_legal_actions(state) or _dead_end(state)
                action = moves[int(uniform() * len(moves))]
            elif mover == CHANCE:
                action = self._outcome(state, rng)
            else:
                return
            state = model.apply_action(state, action)
            if any(earned := model.get_rewards(state)):
                for seat, reward in enumerate(earned):
                    rewards[seat] += reward

    def _estimate(self, s: list[State], out: list[float]) -> None:
        out[:] = [self._value.value_function(s[0], seat) for seat in range(len(out))]
