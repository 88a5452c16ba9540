"""A Lantern fair bot that buys money and then points, and never plays a card."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cwm import Turn

BEST = Path(__file__).with_name("thresholds.json")  # written by `search_thresholds`


class Thresholds(NamedTuple):
    """The first night on which each points card is bought, and the last for each money card."""

    beacon: int
    banner: int
    ribbon: int
    chest: int
    purse: int

    def wanted(self, night: int) -> Iterator[str]:
        """The cards to buy, best first."""
        yield from (card for card in ("beacon", "banner") if night >= getattr(self, card))
        yield from (card for card in ("chest", "purse") if night <= getattr(self, card))
        if night >= self.ribbon:
            yield "ribbon"


class MoneyBot:
    """Options such as `banner=9` replace the best thresholds that were found."""

    def __init__(self, **changed: str) -> None:
        nights = json.loads(BEST.read_text(encoding="utf-8")) | changed
        self._thresholds = Thresholds(**{card: int(night) for card, night in nights.items()})

    def act(self, turn: Turn) -> str:
        if turn.observation["phase"] == "show":
            return "shop"
        if turn.legal_actions is None:
            raise ValueError("this bot must be shown its legal moves")
        moves = (f"buy {card}" for card in self._thresholds.wanted(turn.observation["night"]))
        return next((move for move in moves if move in turn.legal_actions), "end")
