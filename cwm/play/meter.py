"""What the LLMs in some games may spend, and what they have said."""

import math
from dataclasses import dataclass, field

from cwm.game.calls import Call
from cwm.game.records import Record


class AllowanceSpentError(Exception):
    """The game is adjourned until there is more to spend."""


@dataclass
class Meter:
    """It goes to a table with a batch of games, and comes back with the results."""

    allowance: float = math.inf  # in dollars
    begun: dict[str, Record] = field(default_factory=dict)  # by id: games to go on with
    calls: list[Call] = field(default_factory=list)
    adjourned: list[Record] = field(default_factory=list)  # games that stopped after a call

    def check(self) -> None:
        if self.allowance < math.inf and any(call.bill.cost is None for call in self.calls):
            raise AllowanceSpentError
        if self.calls and sum(call.bill.cost or 0.0 for call in self.calls) >= self.allowance:
            raise AllowanceSpentError
