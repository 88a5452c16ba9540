"""A rule bot for Oh well."""

from cwm import Turn

RANKS, TRUMPS, SEATS = "789TJQKA", "s", 3
PLAIN_TRICKS = {"A": 0.85, "K": 0.5, "Q": 0.15}
TRUMP_TRICKS = {"A": 1.0, "K": 0.9, "Q": 0.75, "J": 0.6}
LOW_TRUMP_TRICKS = 0.4


class RuleBot:
    """Bids what its high cards and trumps are worth.

    Until it has its bid, and once it has too many, it leads high and wins as cheaply as it can.
    With exactly its bid, it leads low and sheds its highest card that loses.
    """

    def act(self, turn: Turn) -> str:
        seen = turn.observation
        if seen["phase"] == "bid":
            return f"bid {round(sum(map(_tricks, seen['hand'])))}"
        cards = sorted(turn.legal_actions or (), key=_height)
        wants = seen["taken"][turn.player] != seen["bids"][turn.player]
        trick = seen["tricks"][-1]["cards"] if seen["tricks"] else []
        if len(trick) in (0, SEATS):
            return max(cards, key=lambda card: RANKS.index(card[0])) if wants else cards[0]
        best = max((card for card in trick if card[1] in (trick[0][1], TRUMPS)), key=_height)
        winners = [c for c in cards if c[1] in (best[1], TRUMPS) and _height(c) > _height(best)]
        losers = [card for card in cards if card not in winners]
        last = len(trick) == SEATS - 1
        if wants and winners:
            return winners[0] if last or winners[0][1] != trick[0][1] else winners[-1]
        return losers[-1] if losers and not wants else cards[0]


def _height(card: str) -> tuple[bool, int]:
    return card[1] == TRUMPS, RANKS.index(card[0])


def _tricks(card: str) -> float:
    if card[1] == TRUMPS:
        return TRUMP_TRICKS.get(card[0], LOW_TRUMP_TRICKS)
    return PLAIN_TRICKS.get(card[0], 0.0)
