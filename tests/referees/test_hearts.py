import random

import pytest

from cwm.game.contract import TERMINAL
from cwm.referees.hearts import CARD_ORDER, RANKS
from cwm.referees.openspiel import load_model

HEARTS = load_model("openspiel:hearts(notation=cwm)")


def penalty(card):
    return 13 if card == "Qs" else int(card[1] == "h")


def allowed(seen):
    """The rulebook's legal moves, from one seat's observation."""
    hand, tricks = seen["hand"], seen["tricks"]
    if seen["phase"] == "pass":
        return [f"pass {card}" for card in hand]
    if not tricks:
        return ["2c"]
    if len(tricks[-1]) < 4:
        following = [card for card in hand if card[1] == tricks[-1][0][1]]
        return following or [card for card in hand if len(tricks) > 1 or not penalty(card)] or hand
    broken = any(penalty(card) for trick in tricks for card in trick)
    return [card for card in hand if broken or card[1] != "h"] or hand


def points(seen):
    taken = [0] * 4
    for leader, trick in zip(seen["leaders"], seen["tricks"], strict=True):
        if len(trick) == 4:
            best = max((c for c in trick if c[1] == trick[0][1]), key=lambda c: RANKS.index(c[0]))
            taken[(leader + trick.index(best)) % 4] += sum(map(penalty, trick))
    moon = seen["phase"] == "over" and 26 in taken
    return [26 - count for count in taken] if moon else taken


def play(start, seed):
    rng, state = random.Random(seed), HEARTS.get_initial_state()
    for action in start:
        state = HEARTS.apply_action(state, action)
    while (player := HEARTS.get_current_player(state)) != TERMINAL:
        legal = HEARTS.get_legal_actions(state)
        if player >= 0:
            seen = HEARTS.observe(state, player)
            assert sorted(legal) == sorted(allowed(seen))
            assert seen["points"] == points(seen)
        assert not any(HEARTS.get_rewards(state))
        state = HEARTS.apply_action(state, rng.choice(legal))
    seen = HEARTS.observe(state, 0)
    assert seen["points"] == points(seen)
    assert HEARTS.get_rewards(state) == [26 - count for count in seen["points"]]
    return seen


def deal(order):
    """Player 0 gets the first 13 cards of `order`, player 1 the next 13, and so on."""
    return [f"deal {order[13 * seat + n]}" for n in range(13) for seat in range(4)]


@pytest.mark.parametrize("seed", range(12))
def test_a_seat_sees_enough_to_tell_its_moves_and_the_score(seed):
    play([], seed)


def test_a_hand_of_all_the_clubs_shoots_the_moon():
    assert play(["hold", *deal(CARD_ORDER)], 0)["points"] == [0, 26, 26, 26]


def test_passed_cards_are_hidden_until_all_have_picked():
    state = HEARTS.get_initial_state()
    passes = [f"pass {rank}{suit}" for suit in "cdhs" for rank in "432"]
    for action in ["right", *deal(CARD_ORDER), *passes[:-1]]:
        state = HEARTS.apply_action(state, action)
    assert [seen["received"] for seen in HEARTS.get_observations(state)] == [[]] * 4
    seen = HEARTS.observe(HEARTS.apply_action(state, passes[-1]), 0)
    assert (seen["passed"], seen["received"]) == (["2c", "3c", "4c"], ["2d", "3d", "4d"])
    assert seen["to_move"] == 3
    assert "You received: 2d 3d 4d" in HEARTS.render(seen)


@pytest.mark.parametrize(("name", "first"), [("hearts", "No Pass"), ("othello", "d3")])
def test_the_plain_name_keeps_the_strings_of_openspiel(name, first):
    model = load_model(f"openspiel:{name}")
    state = model.get_initial_state()
    assert model.get_legal_actions(state)[0] == first
    assert list(model.observe(state, 0)) == ["text"]
