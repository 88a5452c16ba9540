"""One limit on cost, which any number of transcripts and threads may share."""

import threading
from collections.abc import Hashable

from cwm.game.bill import Bill
from cwm.llm.client import LLM, CostLimitError, SetupError
from cwm.llm.prices import check_max_cost, require_price
from cwm.report.bills import stopped_at


class Purse:
    def __init__(self, max_cost: float | None = None) -> None:
        check_max_cost(max_cost)
        self._max_cost = max_cost
        self._bills: dict[Hashable, Bill] = {}
        self._uncounted: set[str] = set()  # the LLMs that gave a reply with no cost
        self._lock = threading.Lock()

    @property
    def cost(self) -> float:
        """In US dollars, of the calls whose price is known."""
        with self._lock:
            return sum(bill.cost or 0.0 for bill in self._bills.values())

    def admit(self, llm: LLM) -> None:
        if self._max_cost is not None:
            require_price(llm)

    def enter(self, call: Hashable, bill: Bill) -> None:
        """A call counts once, however often it is entered."""
        with self._lock:
            self._bills[call] = bill

    def note_uncounted(self, llm: LLM) -> None:
        self._uncounted.add(llm.name)

    def check(self, llm: LLM) -> None:
        """Refuse a further call, if the money is spent or `llm` has left its calls uncounted."""
        if self._max_cost is None:
            return
        if llm.name in self._uncounted:
            raise SetupError(f"{llm.name} counts no tokens, so --max-cost cannot hold it.")
        if (cost := self.cost) >= self._max_cost:
            with self._lock:
                raise CostLimitError(stopped_at(cost), sum(self._bills.values(), Bill()))
