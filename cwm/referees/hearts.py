"""Notation for hearts."""

import pyspiel

from cwm.game.contract import CHANCE, Observation
from cwm.referees.adapter import Node, SpielModel, Steps

RANKS, SUITS = "23456789TJQKA", "cdhs"
CARDS = [rank + suit for rank in RANKS for suit in SUITS]  # by OpenSpiel's number
CARD_ORDER = [rank + suit for suit in SUITS for rank in RANKS]
DIRECTIONS = ("hold", "left", "across", "right")  # by how many seats on the cards go
SEATS, PASSED, PENALTIES = 4, 3, 26
DEALT = 1 + len(CARDS)  # the steps that choose the direction and deal


class Hearts(SpielModel):
    def spell(self, spiel: pyspiel.State, actions: list[int]) -> list[Steps]:
        history = spiel.history()
        if not history:
            return [(DIRECTIONS[direction],) for direction in actions]
        if spiel.current_player() == CHANCE:
            return [(f"deal {CARDS[card]}",) for card in actions]
        verb = "pass " if len(history) < _first_lead(history[0]) else ""
        return [(verb + CARDS[card],) for card in actions]

    def observe(self, node: Node, seat: int) -> Observation:
        spiel, steps = node.spiel, node.history
        shift = DIRECTIONS.index(steps[0]) if steps else 0
        start = _first_lead(shift)
        cards = [step[-2:] for step in steps]
        passes = [cards[DEALT:start][PASSED * p : PASSED * (p + 1)] for p in self.seats]
        received = passes[(seat - shift) % SEATS] if len(steps) >= start else []
        played = cards[start:]
        hand = {*cards[1 + seat : DEALT : SEATS], *received} - {*passes[seat], *played}
        phase = "deal" if len(steps) < DEALT else "pass" if len(steps) < start else "play"
        return {
            "seat": seat,
            "to_move": spiel.current_player(),
            "phase": "over" if spiel.is_terminal() else phase,
            "direction": steps[0] if steps else None,
            "hand": sorted(hand, key=CARD_ORDER.index),
            "passed": sorted(passes[seat], key=CARD_ORDER.index),
            "received": sorted(received, key=CARD_ORDER.index),
            "tricks": [played[at : at + SEATS] for at in range(0, len(played), SEATS)],
            "leaders": [move.player for move in spiel.full_history()[start::SEATS]],
            "points": [int(spiel.points(player)) for player in self.seats],
        }

    def render(self, observation: Observation) -> str:
        seat, hand = observation["seat"], observation["hand"]
        names = ["you" if player == seat else f"player {player}" for player in self.seats]
        points = zip(names, observation["points"], strict=True)
        lines = ["Points: " + ", ".join(f"{name} {count}" for name, count in points)]
        if observation["direction"]:
            lines.append(f"Passing: {observation['direction']}")
        for key in ("passed", "received"):
            if observation[key]:
                lines.append(f"You {key}: {' '.join(observation[key])}")
        tricks = list(enumerate(zip(observation["leaders"], observation["tricks"], strict=True), 1))
        for number, (leader, trick) in tricks[-2:]:
            plays = (f"{names[(leader + n) % SEATS]} {card}" for n, card in enumerate(trick))
            lines.append(f"Trick {number}: {', '.join(plays)}")
        grid = [[rank + suit for rank in RANKS] for suit in SUITS]
        rows = (" ".join(card if card in hand else " ." for card in suit) for suit in grid)
        return "\n".join([*lines, "Your hand:", *rows])

    def facts(self) -> dict[str, object]:
        # OpenSpiel's own bound allows for a bonus that the default rules lack.
        return super().facts() | {"max_return": float(PENALTIES)}


def _first_lead(shift: int) -> int:
    """How many steps come before the first card is played."""
    return DEALT + (SEATS * PASSED if shift else 0)
