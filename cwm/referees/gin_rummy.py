"""Notation for gin rummy."""

from itertools import pairwise

import pyspiel

from cwm.game.contract import CHANCE, Observation, View
from cwm.referees.adapter import Node, SpielModel, Steps

RANKS, SUITS = "A23456789TJQK", "scdh"
HAND_SIZE = 10
CARDS = [rank + suit for suit in SUITS for rank in RANKS]
PLAIN_PHASES = {"DEAL": "deal", "DRAW": "draw", "DISCARD": "discard", "WALL": "wall"}


class GinRummy(SpielModel):
    def __init__(self, game: pyspiel.Game) -> None:
        super().__init__(game)
        self._utils = pyspiel.gin_rummy.GinRummyUtils(len(RANKS), len(SUITS), HAND_SIZE)
        melds = sorted(self._utils.int_to_meld.items())
        self._melds = ["".join(_names(sorted(cards))) for _, cards in melds]
        self.moves = [*CARDS, "take", "draw", "pass", "knock", *self._melds]  # by number

    def spell(self, spiel: pyspiel.State, actions: list[int]) -> list[Steps]:
        if spiel.current_player() == CHANCE:
            return [(f"deal {CARDS[card]}",) for card in actions]
        return [(self.moves[action],) for action in actions]

    def observe(self, node: Node, seat: int) -> Observation:
        spiel, other = node.spiel, 1 - seat
        hands, knocked, upcard = spiel.hands(), spiel.knocked(), spiel.upcard()
        face_up = knocked[other] or (knocked[seat] and spiel.is_terminal())
        last = node.history[-1] if node.history else "deal"
        return {
            "seat": seat,
            "to_move": spiel.current_player(),
            "phase": _phase(spiel),
            "last": None if last.startswith("deal") else last,
            "hand": _names(sorted(hands[seat])),
            "known": _names(sorted(hands[other] if face_up else spiel.known_cards()[other])),
            "upcard": None if upcard is None else CARDS[upcard],
            "pile": _names(spiel.discard_pile()),
            "stock": spiel.stock_size(),
            "melds": [[self._melds[meld] for meld in melds] for melds in spiel.layed_melds()],
            "layoffs": _names(spiel.layoffs()),
        }

    def render(self, observation: Observation) -> str:
        seat, hand = observation["seat"], observation["hand"]
        deadwood = self._utils.min_deadwood([CARDS.index(card) for card in hand])
        rows = {
            "Opponent holds": observation["known"],
            "Opponent's melds": observation["melds"][1 - seat],
            "Dead cards": observation["pile"],
            "Laid off": observation["layoffs"],
            "Your melds": observation["melds"][seat],
        }
        grid = [[rank + suit for rank in RANKS] for suit in SUITS]
        return "\n".join(
            [
                *(f"{label}: {' '.join(cards)}" for label, cards in rows.items() if cards),
                f"Stock: {observation['stock']}   Upcard: {observation['upcard'] or '--'}"
                f"   Phase: {observation['phase']}",
                f"Your hand (deadwood {deadwood}):",
                *(" ".join(card if card in hand else " ." for card in suit) for suit in grid),
            ]
        )


def history_for(view: View) -> list[str]:
    """One game that gives this view of a player to move. It is a start for a resampler."""
    actions: list[str] = []
    unseen: list[int] = []  # the steps that dealt the opponent a card which has not shown yet
    stock = dict.fromkeys(CARDS)
    for (before, _), (after, _) in pairwise(view):
        if before["to_move"] == CHANCE:
            unseen.append(len(actions))
        actions.append(after["last"])
        for card in [*after["hand"], *after["known"], *after["pile"], after["upcard"]]:
            if card in stock:
                del stock[card]
                actions[unseen.pop(-1 if before["to_move"] == CHANCE else 0)] = f"deal {card}"
    for step, card in zip(unseen, stock, strict=False):
        actions[step] = f"deal {card}"
    return actions


def _names(cards: list[int]) -> list[str]:
    return [CARDS[card] for card in cards]


def _phase(spiel: pyspiel.State) -> str:
    """OpenSpiel's phases, split so that each has one kind of move."""
    match spiel.current_phase().name:
        case "FIRST_UPCARD":
            return "refused" if all(spiel.pass_on_first_upcard()) else "offer"
        case "KNOCK":
            return "knock" if len(spiel.hands()[spiel.current_player()]) > HAND_SIZE else "spread"
        case "LAYOFF":
            return "defend" if spiel.finished_layoffs() else "layoff"
        case name:
            return PLAIN_PHASES.get(name, "over")
