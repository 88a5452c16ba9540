import itertools
from collections import Counter

import pytest

from cwm.arena.tables.seating import period, seating, sides_of


def alone(players):
    return sides_of([[seat] for seat in range(players)])


@pytest.mark.parametrize("players", [1, 2, 3, 4, 5])
def test_a_period_holds_every_order_once(players):
    sides = alone(players)
    tables = [tuple(seating(sides, number)) for number in range(period(sides))]
    assert tables[0] == tuple(range(players))
    assert sorted(tables) == list(itertools.permutations(range(players)))


@pytest.mark.parametrize(
    "teams", [[[0, 2], [1, 3]], [[0, 1], [2, 3]], [[0, 1, 2]], [[0, 3], [1, 4], [2, 5]]]
)
def test_partners_stay_partners_in_every_order_that_allows_it(teams):
    sides, groups = sides_of(teams), set(map(frozenset, teams))
    allowed = [
        table
        for table in itertools.permutations(range(sum(map(len, teams))))
        if {frozenset(table[seat] for seat in team) for team in teams} == groups
    ]
    assert sorted(tuple(seating(sides, number)) for number in range(period(sides))) == allowed


@pytest.mark.parametrize(
    "sides", [alone(3), alone(12), sides_of([[0, 1], [2, 3]]), sides_of([[0], [1, 2]])]
)
def test_each_deal_gives_everyone_every_seat(sides):
    players = sum(map(len, sides))
    for deal in range(5):
        tables = [seating(sides, deal * players + turn) for turn in range(players)]
        assert len({pair for table in tables for pair in enumerate(table)}) == players**2


def test_after_two_deals_nobody_has_followed_another_more_than_led():
    tables = [seating(alone(6), number) for number in range(24, 36)]
    follows = Counter((table[seat - 1], table[seat]) for table in tables for seat in range(6))
    assert all(follows[one, other] == follows[other, one] for one, other in follows)
