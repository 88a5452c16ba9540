"""The notation against the rules as `rules.md` words them, and against OpenSpiel itself."""

import random

import pyspiel
import pytest

from cwm.game.playout import playout
from cwm.referees.source import find_referee

NAMES = ["off", *map(str, range(1, 25)), "bar"]


@pytest.fixture(scope="module")
def engine():
    return find_referee("openspiel:backgammon").open()


def single_moves(own, other, die):
    highest = max((point for point in range(1, 26) if own[point]), default=0)
    for start in [25] if own[25] else [point for point in range(1, 25) if own[point]]:
        if start > die and other[25 - start + die] < 2:
            yield start, start - die
        elif start <= die and highest <= 6 and start in (die, highest):
            yield start, 0


def after(own, start, end):
    return [count - (point == start) + (point == end) for point, count in enumerate(own)]


def moves_by_the_rules(own, other, dice):
    """Each legal action, with the die that it plays."""
    moves = [(move, die) for die in sorted(set(dice)) for move in single_moves(own, other, die)]
    if len(set(dice)) == 2:
        both = [
            (move, die)
            for move, die in moves
            if any(single_moves(after(own, *move), other, sum(dice) - die))
        ]
        moves = both or [(move, die) for move, die in moves if die == moves[-1][1]]
    return {f"{NAMES[start]}/{NAMES[end]}": die for (start, end), die in moves}


@pytest.mark.parametrize("seed", range(25))
def test_moves_dice_and_turns_follow_the_rulebook(engine, seed):
    actions, positions = playout(engine, random.Random(seed))
    for action, now, then in zip(actions, positions, positions[1:], strict=False):
        if now.player < 0:
            continue
        seen, seen_next = now.observations[0], then.observations[0]
        moves = moves_by_the_rules(
            seen["checkers"][now.player], seen["checkers"][1 - now.player], seen["dice"]
        )
        assert now.legal_actions == (sorted(moves) or ["pass"])
        own, other = (seen_next["checkers"][side] for side in (now.player, 1 - now.player))
        left = []
        if moves:
            assert own == after(seen["checkers"][now.player], *map(NAMES.index, action.split("/")))
            left = list(seen["dice"])
            left.remove(moves[action])
        if moves_by_the_rules(own, other, left):
            assert (then.player, seen_next["dice"]) == (now.player, left)
        elif own[0] == 15:
            assert then.terminal and then.rewards[now.player] == 1
        else:
            assert (then.player, seen_next["player"], seen_next["dice"]) == (-1, 1 - now.player, [])


def test_the_higher_opening_die_starts_and_later_rolls_are_unordered(engine):
    assert len(engine.position([]).legal_actions) == 30
    assert [engine.position([roll]).player for roll in ("5-3", "3-5")] == [0, 1]
    odds = engine.position(["3-5", "13/8", "13/10"]).chance_probabilities
    assert len(odds) == 21
    assert (odds["6-5"], odds["2-2"]) == pytest.approx((2 / 36, 1 / 36))


def test_every_move_of_openspiel_can_be_spelled_and_leads_to_the_same_board(engine):
    model, rng = engine.model, random.Random(0)
    raw, node = pyspiel.load_game("backgammon").new_initial_state(), model.get_initial_state()
    while not raw.is_terminal():
        action = rng.choice(raw.legal_actions())
        (steps,) = model.spell(raw, [action])
        raw.apply_action(action)
        if steps == ("pass",) and node.spiel.is_chance_node():
            continue  # the empty second half of a double
        for step in steps:
            node = model.apply_action(node, step)
        assert str(node.spiel).split("Turn")[0] == str(raw).split("Turn")[0]
    assert node.rewards == raw.returns()


def test_turn_501_ends_a_game_that_nobody_wins(engine):
    model, rng = engine.model, random.Random(0)

    def progress(node):
        return sum((30 - point) ** 3 * n for own in checkers(node) for point, n in enumerate(own))

    def checkers(node):
        return model.observe(node, 0)["checkers"]

    node = model.get_initial_state()
    while legal := model.get_legal_actions(node):
        if node.spiel.is_chance_node():
            legal = [roll for roll in legal if roll == "2-1"]
        node = min(
            (model.apply_action(node, a) for a in rng.sample(legal, len(legal))), key=progress
        )
    assert model.observe(node, 0)["rolls"] == 501
    assert node.rewards == [0, 0]
