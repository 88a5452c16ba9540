"""Find the money bot's best thresholds: `python -m leaderboards.experts.search_thresholds`.

Money bots touch only six of Lantern fair's cards, so the search plays a quick copy of that much
of the game.
"""

import json
import random
from itertools import product
from statistics import fmean

import typer

from .bots.lantern_fair import BEST, Thresholds

NIGHTS, HAND, PURCHASES = 16, 5, 2
COSTS = {"purse": 3, "chest": 7, "ribbon": 2, "banner": 6, "beacon": 10}
MARKET = {"purse": 20, "chest": 12, "ribbon": 8, "banner": 8, "beacon": 8}
COINS = {"penny": 1, "purse": 2, "chest": 4}
POINTS = {"ribbon": 1, "banner": 4, "beacon": 8}
START = ["penny"] * 8 + ["ribbon"] * 2

GRID = [
    Thresholds(*nights)
    for nights in product((1, 7), range(4, 12), range(3, 16, 2), range(3, 12, 2), range(3, 14, 2))
]


def play(bots: list[Thresholds], seed: int) -> list[int]:
    """Each seat's points after one game."""
    market, rngs = dict(MARKET), [random.Random(2 * seed + seat) for seat in (0, 1)]
    piles: list[list[str]] = [[], []]
    discards = [list(START), list(START)]
    for night, seat in product(range(1, NIGHTS + 1), (0, 1)):
        pile, discard = piles[seat], discards[seat]
        if len(pile) < HAND:
            rngs[seat].shuffle(discard)
            pile += discard
            discard.clear()
        hand = pile[:HAND]
        del pile[:HAND]
        coins = sum(COINS.get(card, 0) for card in hand)
        for _ in range(PURCHASES):
            for card in bots[seat].wanted(night):
                if market[card] and COSTS[card] <= coins:
                    market[card] -= 1
                    coins -= COSTS[card]
                    discard.append(card)
                    break
        discard += hand
    return [sum(POINTS.get(card, 0) for card in piles[seat] + discards[seat]) for seat in (0, 1)]


def margin(bot: Thresholds, rival: Thresholds, seeds: range) -> float:
    """The mean lead of `bot` in points, from alternating seats."""
    leads = []
    for seed in seeds:
        seat = seed % 2
        points = play([rival, bot] if seat else [bot, rival], seed)
        leads.append(points[seat] - points[1 - seat])
    return fmean(leads)


def best_against(rival: Thresholds) -> Thresholds:
    """Every candidate plays a few games, and the best fifth go on to three times as many."""
    field, seeds = GRID, range(8)
    while len(field) > 1:
        field = sorted(field, key=lambda bot: -margin(bot, rival, seeds))[: -(-len(field) // 5)]
        seeds = range(seeds.stop, seeds.stop + 3 * len(seeds))
    return field[0]


def main(rounds: int = 2) -> None:
    """Each round looks for the best reply to the last round's winner."""
    best = Thresholds(beacon=1, banner=10, ribbon=14, chest=13, purse=13)
    for _ in range(rounds):
        rival, best = best, best_against(best)
        lead = margin(best, rival, range(10**6, 10**6 + 2000))
        typer.echo(f"{best} leads the last by {lead:+.2f} points a game")
    BEST.write_text(json.dumps(best._asdict()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
