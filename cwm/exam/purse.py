"""One limit on cost for all the sittings of an exam."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cwm.game.bill import Bill
from cwm.llm.client import LLM, CostLimitError, Message, Reply, SetupError, UnfinishedReplyError
from cwm.llm.prices import check_max_cost, require_price
from cwm.llm.transcript import RECEIPT, Receipt
from cwm.report.bills import stopped_at


class Purse:
    def __init__(self, max_cost: float | None) -> None:
        check_max_cost(max_cost)
        self.max_cost = max_cost
        self.uncounted: set[str] = set()  # LLMs that gave a reply with no cost
        self._priced = Bill()
        self._lock = threading.Lock()

    @property
    def cost(self) -> float:
        return self._priced.cost or 0.0

    def add(self, bills: Iterable[Bill]) -> None:
        with self._lock:
            self._priced = sum((bill for bill in bills if bill.cost is not None), self._priced)

    def check(self, llm: str) -> None:
        if self.max_cost is None:
            return
        if llm in self.uncounted:
            raise SetupError(f"{llm} counts no tokens, so --max-cost cannot hold it.")
        if self.cost >= self.max_cost:
            raise CostLimitError(stopped_at(self.cost), self._priced)

    def paying(self, llm: LLM) -> LLM:
        if self.max_cost is not None:
            require_price(llm)
        return _Paid(llm, self)


class _Paid:
    """An LLM whose calls come out of a purse."""

    def __init__(self, llm: LLM, purse: Purse) -> None:
        self.name = llm.name
        self._llm, self._purse = llm, purse

    def __getattr__(self, name: str) -> object:
        return getattr(self._llm, name)

    def complete(self, messages: Sequence[Message], *, kind: str) -> Reply:
        self._purse.check(self.name)
        try:
            return self._paid(self._llm.complete(messages, kind=kind))
        except UnfinishedReplyError as error:
            self._paid(error.reply)
            raise

    def _paid(self, reply: Reply) -> Reply:
        self._purse.add([reply.bill])
        if reply.cost is None:
            self._purse.uncounted.add(self.name)
        return reply


def saved_bills(transcript: Path) -> Iterator[Bill]:
    """What an unfinished sitting has cost. Its transcript reports a damaged receipt."""
    for path in transcript.glob(f"*{RECEIPT}"):
        with suppress(ValueError):
            yield Receipt.model_validate_json(path.read_bytes()).bill
