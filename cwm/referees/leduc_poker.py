"""Notation for two-player Leduc poker."""

import pyspiel

from cwm.game.contract import CHANCE, TERMINAL, Observation
from cwm.referees.adapter import Node, SpielModel, Steps

CARDS = ("Js", "Jh", "Qs", "Qh", "Ks", "Kh")
BETS = ("fold", "call", "raise")
RAISES = (2, 4)


class LeducPoker(SpielModel):
    def spell(self, spiel: pyspiel.State, actions: list[int]) -> list[Steps]:
        if spiel.current_player() == CHANCE:
            return [(f"deal {CARDS[card]}",) for card in actions]
        return [(BETS[bet],) for bet in actions]

    def observe(self, node: Node, seat: int) -> Observation:
        spiel = node.spiel
        player = spiel.current_player()
        showdown = player == TERMINAL and node.history[-1] != "fold"
        return {
            "seat": seat,
            "to_move": player,
            "card": _name(spiel.private_card(seat)),
            "board": _name(spiel.public_card()),
            "bets": [[BETS[bet] for bet in bets] for bets in (spiel.round1(), spiel.round2())],
            "shown": _name(spiel.private_card(1 - seat)) if showdown else None,
        }

    def render(self, observation: Observation) -> str:
        seat, chips, rounds = observation["seat"], [1, 1], []
        for number, (bets, size) in enumerate(zip(observation["bets"], RAISES, strict=True), 1):
            said = []
            for turn, bet in enumerate(bets):
                said.append(f"{'you' if turn % 2 == seat else 'they'} {bet}")
                if bet != "fold":
                    chips[turn % 2] = max(chips) + size * (bet == "raise")
            if said:
                rounds.append(f"Round {number}: {', '.join(said)}")
        return "\n".join(
            [
                f"Opponent  {observation['shown'] or '??'}   {chips[1 - seat]} in the pot",
                f"Board     {observation['board'] or '--'}",
                f"You       {observation['card'] or '--'}   {chips[seat]} in the pot",
                *rounds,
            ]
        )


def _name(card: int) -> str | None:
    return CARDS[card] if card >= 0 else None
