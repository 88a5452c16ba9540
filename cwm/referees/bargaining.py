"""Bargaining, dealt by rule: OpenSpiel is handed every valid deal in place of its own 1,000."""

import functools
import tempfile
from collections.abc import Iterable
from itertools import product
from operator import mul
from pathlib import Path

import pyspiel

from cwm.game.contract import CHANCE, Observation
from cwm.referees.adapter import Node, SpielModel, Steps

ITEMS = ("books", "hats", "balls")
POOL_SIZES = range(5, 8)
POOL_VALUE = 10
DEAL_STEPS = ("pool", "values", "values")

Numbers = tuple[int, ...]  # one for each kind of item
Deal = tuple[Numbers, Numbers, Numbers]  # the pool, and each player's values


class Bargaining(SpielModel):
    def __init__(self, game: pyspiel.Game) -> None:
        pools = [pool for pool in product(range(1, 6), repeat=3) if sum(pool) in POOL_SIZES]
        self.deals = [deal for pool in pools for deal in _deals(pool)]
        super().__init__(_game_with(tuple(self.deals)))
        offers = [f"take {_text(offer.quantities)}" for offer in game.all_offers()]
        self._moves = [*offers, "agree"]

    def spell(self, spiel: pyspiel.State, actions: list[int]) -> list[Steps]:
        if spiel.current_player() != CHANCE:
            return [(self._moves[action],) for action in actions]
        deals = (zip(DEAL_STEPS, self.deals[action], strict=True) for action in actions)
        return [tuple(f"{word} {_text(numbers)}" for word, numbers in deal) for deal in deals]

    def searchable(self, node: Node) -> pyspiel.State:
        """OpenSpiel's resampler reads through every deal, so leave out those of other pools."""
        dealt, *moves = node.spiel.history()
        deals = _deals(self.deals[dealt][0])
        state = _game_with(tuple(deals)).new_initial_state()
        for action in (deals.index(self.deals[dealt]), *moves):
            state.apply_action(action)
        return state

    def max_length(self) -> int:
        return len(DEAL_STEPS) + int(self.game.max_turns())

    def observe(self, node: Node, seat: int) -> Observation:
        steps = [[int(word) for word in step.split()[1:]] for step in node.history]
        return {
            "seat": seat,
            "to_move": node.spiel.current_player(),
            "pool": steps[0] if steps else None,
            "values": steps[1 + seat] if len(steps) > 1 + seat else None,
            "offers": [offer for offer in steps[len(DEAL_STEPS) :] if offer],
            "agreed": "agree" in node.history,
        }

    def render(self, observation: Observation) -> str:
        pool, values = observation["pool"], observation["values"]
        if values is None:
            return "Dealing."

        def row(label: str, cells: Iterable[object]) -> str:
            return f"{label:<16}" + "".join(f"{cell:>7}" for cell in cells)

        lines = [row("", ITEMS), row("Pool", pool), row("Worth to you", values)]
        for turn, offer in enumerate(observation["offers"]):
            own = turn % 2 == observation["seat"]
            share = offer if own else [had - gone for had, gone in zip(pool, offer, strict=True)]
            label = f"{turn + 1:>2}. {'You' if own else 'They'} take"
            lines.append(f"{row(label, offer)}   you would score {sum(map(mul, share, values))}")
        return "\n".join(lines + ["Agreed."] * observation["agreed"])


@functools.cache
def _deals(pool: Numbers) -> list[Deal]:
    prices = product(*(range(POOL_VALUE // count + 1) for count in pool))
    valuations = [values for values in prices if sum(map(mul, values, pool)) == POOL_VALUE]
    return [
        (pool, first, second)
        for first, second in product(valuations, repeat=2)
        if all(map(max, first, second)) and any(map(min, first, second))
    ]


@functools.cache
def _game_with(deals: tuple[Deal, ...]) -> pyspiel.Game:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "deals.txt"
        path.write_text("".join(" ".join(_text(n, ",") for n in deal) + "\n" for deal in deals))
        parameters = {"instances_file": str(path), "max_num_instances": len(deals)}
        return pyspiel.load_game("bargaining", parameters)


def _text(numbers: Iterable[int], separator: str = " ") -> str:
    return separator.join(map(str, numbers))
