"""The referee against the rules as `rules.md` words them, on hands that reach the late phases."""

import random
from collections import Counter
from itertools import combinations

import pytest

from cwm.game.playout import playout
from cwm.referees.gin_rummy import CARDS, RANKS, SUITS
from cwm.referees.source import find_referee


@pytest.fixture(scope="module")
def engine():
    return find_referee("openspiel:gin_rummy").open()


def value(cards):
    return sum(min(RANKS.index(card[0]) + 1, 10) for card in cards)


def melds_in(hand):
    """In the order that breaks ties in the knock test."""
    held = {rank: [rank + suit for suit in SUITS if rank + suit in hand] for rank in RANKS}
    fours = [rank for rank in RANKS if len(held[rank]) == 4]
    melds = [[rank + suit for suit in suits] for rank in fours for suits in ("scdh", "sch", "sdh")]
    melds += [cards[i : i + 3] for cards in held.values() for i in range(len(cards) - 2)]
    runs = [CARDS[low : low + n] for n in (5, 4, 3) for low in range(52) if low % 13 + n <= 13]
    return melds + [run for run in runs if set(run) <= set(hand)]


def deadwood(hand):
    """The cards left over by the arrangement that the knock test uses."""
    melds = melds_in(hand)
    groups = [group for n in range(4) for group in combinations(range(len(melds)), n)]
    melded = [[card for index in group for card in melds[index]] for group in sorted(groups)]
    return set(hand) - set(max((m for m in melded if len(set(m)) == len(m)), key=value))


def may_knock(hand):
    return sum(sorted(value([card]) for card in deadwood(hand))[:-1]) <= 10


def may_lay_off(card, melds, layoffs):
    for meld in ([meld[i : i + 2] for i in range(0, len(meld), 2)] for meld in melds):
        if meld[0][0] == meld[1][0] == card[0]:
            return True
        if meld[0][1] == meld[1][1] == card[1]:
            for end, step in ((CARDS.index(meld[0]), -1), (CARDS.index(meld[-1]), 1)):
                distance = (CARDS.index(card) - end) * step
                if distance == 1 or (distance == 2 and CARDS[end + step] in layoffs):
                    return True
    return False


def legal_by_the_rules(seen):
    hand = set(seen["hand"])
    match seen["phase"]:
        case "discard":
            return [*hand] + ["knock"] * may_knock(hand)
        case "wall":
            return ["pass"] + ["knock"] * may_knock(hand | {seen["upcard"]})
        case "knock":
            return [card for card in hand if value(deadwood(hand - {card})) <= 10]
        case "spread":
            melds = [m for m in melds_in(hand) if value(deadwood(hand - set(m))) <= 10]
            return [*map("".join, melds)] + ["pass"] * (value(hand) <= 10)
        case "layoff":
            melds = seen["melds"][1 - seen["seat"]]
            return ["pass", *(card for card in hand if may_lay_off(card, melds, seen["layoffs"]))]
        case "defend":
            return ["pass", *map("".join, melds_in(hand))]
    return {"offer": ["take", "pass"], "refused": ["draw"], "draw": ["take", "draw"]}[seen["phase"]]


def collector(rng, haste):
    """Collects melds and lays them all, and knocks before the wall with odds `haste`."""

    def policy(positions, actions):
        legal, seen = positions[-1].legal_actions, positions[-1].observations[positions[-1].player]
        if "knock" in legal and rng.random() < haste:
            return "knock"
        if seen["phase"] == "discard":
            return max(sorted(deadwood(seen["hand"])) or seen["hand"], key=lambda c: value([c]))
        if seen["phase"] == "draw":
            return "draw" if seen["upcard"] in deadwood([*seen["hand"], seen["upcard"]]) else "take"
        return rng.choice([action for action in legal if action != "pass"] or legal)

    return policy


def dealt(first, second, upcard):
    return [f"deal {card}" for card in f"{first} {second} {upcard}".split()]


def test_legal_moves_and_scores_follow_the_rulebook(engine):
    endings = Counter()
    for seed in range(80):
        rng = random.Random(seed)
        actions, positions = playout(
            engine, rng, collector(rng, seed % 4 / 4) if seed % 9 else None
        )
        for position in positions:
            if position.player >= 0:
                seen = position.observations[position.player]
                assert position.legal_actions == sorted(legal_by_the_rules(seen))
        if "knock" not in actions:
            assert positions[-1].rewards == [0, 0]
            endings["none"] += 1
            continue
        knock = positions[actions.index("knock")]
        knocker = knock.player
        seen = positions[-1].observations[knocker]
        lead = value(seen["known"]) - value(seen["hand"])
        ending = "gin" if not seen["hand"] else "undercut" if lead < 0 else "knock"
        score = lead + {"gin": 25, "undercut": -25, "knock": 0}[ending]
        assert positions[-1].rewards[knocker] == score == -positions[-1].rewards[1 - knocker]
        endings.update(
            [ending, knock.observations[0]["phase"]] + ["layoff"] * bool(seen["layoffs"])
        )
    assert endings.keys() == {"none", "knock", "gin", "undercut", "layoff", "wall", "discard"}


def test_the_knock_test_matches_on_hands_full_of_overlapping_melds(engine):
    rng, verdicts = random.Random(0), Counter()
    for _ in range(400):
        low = rng.randrange(6)
        hand = rng.sample([card for card in CARDS if low <= RANKS.index(card[0]) < low + 6], 11)
        others = [card for card in CARDS if card not in hand][:10]
        node = engine.model.get_initial_state()
        for action in [*dealt(" ".join(hand[:10]), " ".join(others), hand[10]), "take"]:
            node = engine.model.apply_action(node, action)
        assert ("knock" in engine.model.get_legal_actions(node)) == may_knock(hand)
        verdicts[may_knock(hand)] += 1
    assert min(verdicts[True], verdicts[False]) > 50


LINE = dealt("4h 5h 6h Ks Kc Kd Qs Qc Qd As", "7h 8h 9h Kh 2s 3c 5d 9c Jd 2d", "Tc")


def test_a_run_takes_two_layoffs_at_an_end_and_no_third(engine):
    line = [*LINE, "take", "knock", "Tc", "4h5h6h", "KsKcKd", "QsQcQd", "pass"]
    assert engine.position(line).legal_actions == ["7h", "Kh", "pass"]
    assert engine.position([*line, "7h", "8h"]).legal_actions == ["Kh", "pass"]
    assert engine.position([*line, "7h", "8h", "Kh", "pass", "pass"]).rewards == [39, -39]


def test_handing_the_same_card_back_twice_ends_the_hand(engine):
    end = engine.position([*LINE, "take", "Tc", "take", "Tc"])
    assert end.terminal and end.rewards == [0, 0]
    assert end.observations[0]["upcard"] == "Tc"


def test_the_fiftieth_take_after_the_offer_ends_the_hand(engine):
    line, takes = [*LINE, "take", "As"], 0
    while not (position := engine.position(line)).terminal:
        held = position.observations[position.player]["hand"][0]
        takes += 1
        line += ["take"] if engine.position([*line, "take"]).terminal else ["take", held]
    assert takes == 50
    assert [len(seen["hand"]) for seen in position.observations] == [10, 10]
