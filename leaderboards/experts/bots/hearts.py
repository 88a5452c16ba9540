"""A rule bot for hearts."""

from cwm import Turn
from cwm.referees.hearts import CARDS, SEATS

QUEEN = "Qs"
height = CARDS.index  # by rank, and then clubs, diamonds, hearts, spades


class RuleBot:
    """Passes its highest cards, leads low, plays its highest loser, and dumps penalties when void.

    With no card that loses, it spares the queen of spades, and plays low unless it is last.
    """

    def act(self, turn: Turn) -> str:
        seen = turn.observation
        if seen["phase"] == "pass":
            return f"pass {max(seen['hand'], key=height)}"
        if turn.legal_actions is None:
            raise ValueError("this bot must be shown its legal moves")
        cards = sorted(turn.legal_actions, key=height)
        trick = seen["tricks"][-1] if seen["tricks"] else []
        if len(trick) in (0, SEATS):
            return cards[0]
        suit = trick[0][1]
        if cards[0][1] != suit:
            return max(cards, key=lambda card: (card == QUEEN, card[1] == "h", height(card)))
        winning = max(height(card) for card in trick if card[1] == suit)
        if losers := [card for card in cards if height(card) < winning]:
            return losers[-1]
        cards = [card for card in cards if card != QUEEN] or cards
        return cards[-1] if len(trick) == SEATS - 1 else cards[0]
