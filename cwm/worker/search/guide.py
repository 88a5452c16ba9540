"""What the search loop leaves open: how it tries moves, judges a leaf and learns from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from cwm.worker.search.tree import Tree, back_up, spread, try_new_edge
from cwm.worker.steps import Steps


class Terms(NamedTuple):
    """What holds for all the simulations of one search."""

    rollouts: int
    exploration: float
    solver: bool
    best_return: float  # of a whole game, or infinity if it or `before` is not known
    horizon: int  # decisions until the game's cap
    before: tuple[float, ...]  # what each seat earned on the way to the root
    network: Any = None


@dataclass(frozen=True, kw_only=True)
class Guide:
    exploration: Callable[[Tree], float]  # the weight of doubt, in the game's units
    try_edge: Callable[..., int]  # (tree, node, s, mover, terms, rng): an edge for a first visit
    note_step: Callable[[Tree, int, Any], None]  # (tree, depth, earned), as the path grows
    outcome: Callable[[Tree, int, Any, Any], int]  # (tree, depth, s, rng): chance's move
    # (s, mover, terms): another player's move. If this is set, only the searcher has nodes.
    habit: Callable[[Any, int, Terms], int] | None = None
    evaluate: Callable[..., None]  # (tree, depth, s, earned, terms, rng, decisions left)
    back_up: Callable[[Tree, int, Any, Terms], None]  # (tree, depth, earned, terms)


def plain_guide(game: Steps, inline: Callable[[Any], Any]) -> Guide:
    """Moves in random order, and leaves judged by the pack's value function, or by rollouts."""
    players, new_rewards, roll_out, value = (
        game.players,
        game.new_rewards,
        game.roll_out,
        game.value,
    )
    random_bits, random_outcome = game.random_bits, game.random_outcome

    def widely(tree: Tree) -> float:
        # With rollouts through sampled worlds, a wider search wins more (see docs/results.md).
        # The floor gives a gamble another try after a safe move has hidden the spread.
        reach: float = tree.status[0].reach
        return max(2 * spread(tree), 0.5 * reach)

    def try_edge(tree: Tree, node: Any, s: Any, mover: int, terms: Terms, rng: Any) -> int:
        return try_new_edge(tree, node, random_bits(rng))

    def by_rollouts(
        tree: Tree, depth: int, leaf: Any, earned: Any, terms: Terms, rng: Any, left: int
    ) -> None:
        total = new_rewards()
        for seat in range(players):
            total[seat] = 0.0
        for _ in range(terms.rollouts):
            roll_out(leaf, total, rng, left)
        for seat in range(players):
            earned[seat] += total[seat] / terms.rollouts

    def by_value(
        tree: Tree, depth: int, leaf: Any, earned: Any, terms: Terms, rng: Any, left: int
    ) -> None:
        expected = new_rewards()
        for seat in range(players):
            expected[seat] = 0.0
        value(leaf, expected)  # type: ignore[misc]  # chosen only if there is one
        for seat in range(players):
            earned[seat] += expected[seat]

    return Guide(
        exploration=inline(widely) if game.hidden and value is None else spread,
        try_edge=inline(try_edge),
        note_step=inline(lambda tree, depth, earned: None),
        outcome=inline(lambda tree, depth, s, rng: random_outcome(s, rng)),
        evaluate=inline(by_rollouts if value is None else by_value),
        back_up=inline(lambda tree, depth, earned, terms: back_up(tree, depth, earned)),
    )
