"""A run's calls: counted, bounded, saved as they happen, and replayed unpaid on a rerun."""

import hashlib
import json
import logging
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from cwm.game import cache
from cwm.game.bill import Bill
from cwm.game.files import parse, write_atomic
from cwm.llm.client import (
    LLM,
    BudgetError,
    CutReplyError,
    Message,
    PicturesRefusedError,
    RefusalError,
    Reply,
    UnfinishedReplyError,
    flatten,
    pictures_in,
    sees_pictures,
)
from cwm.llm.numbering import PROMPT, REASONING, REPLY, next_stem
from cwm.llm.prices import repriced
from cwm.llm.prompt_files import prompt_files
from cwm.llm.purse import Purse

RECEIPT = ".call.json"
UNFINISHED: dict[str, type[UnfinishedReplyError]] = {"cut": CutReplyError, "refused": RefusalError}

Outcome = Literal["complete", "cut", "refused"]

logger = logging.getLogger("cwm")


class Receipt(BaseModel):
    """Written after the reply, so that a call counts as saved only once all of it is."""

    format: Literal[1]
    llm: str
    request: str  # a digest of the LLM's name, the kind, and the key or the prompt
    outcome: Outcome
    input_tokens: int
    output_tokens: int
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cost: float | None = None
    room: str | None = None  # the options that decide where a reply is cut

    @property
    def bill(self) -> Bill:
        return Bill.model_validate(self.model_dump() | {"calls": 1})


@dataclass(frozen=True)
class Answered:
    """One call of this run, be it cut, refused or replayed."""

    id: str  # the same when a later run replays it
    kind: str
    replayed: bool
    bill: Bill

    @property
    def input_tokens(self) -> int:
        return self.bill.input_tokens

    @property
    def output_tokens(self) -> int:
        return self.bill.output_tokens


class Transcript:
    """Asks `llm` from any number of threads. `on_progress(self)` follows each answered call."""

    def __init__(
        self,
        llm: LLM,
        folder: Path,
        *,
        max_calls: int,
        purse: Purse | None = None,
        on_progress: Callable[["Transcript"], None] | None = None,
    ) -> None:
        self._purse = purse or Purse()
        self._purse.admit(llm)
        self.llm = llm
        self.folder = folder
        self.max_calls = max_calls
        self.answered: list[Answered] = []
        self._asked: Counter[str] = Counter()  # by request
        self._on_progress = on_progress
        self._lock = threading.Lock()
        self._pending = 0
        self._room: str | None = getattr(llm, "room", None)
        self._saved = _saved_calls(folder, self._room)

    @property
    def calls(self) -> int:
        return len(self.answered)

    @property
    def replayed(self) -> int:
        return sum(call.replayed for call in self.answered)

    @property
    def calls_by_kind(self) -> Counter[str]:
        return Counter(call.kind for call in self.answered)

    @property
    def bill(self) -> Bill:
        return sum((call.bill for call in self.answered), Bill())

    @property
    def remaining(self) -> int:
        with self._lock:
            return self.max_calls - self.calls - self._pending

    def is_saved(self, kind: str, key: str) -> bool:
        """Whether the next call with this key would be replayed."""
        return bool(self._saved.get(cache.digest(self.llm.name, kind, key)))

    def charge_saved(self, price: str | None = None) -> None:
        """Count the saved calls before they are replayed, for the others that share the purse.

        A `price` replaces the one at which they were saved.
        """
        for request, calls in self._saved.items():
            for number, (receipt, _) in enumerate(calls, start=1):
                receipt.cost = repriced(receipt.bill, price).cost
                self._purse.enter((self.folder, _call_id(request, number)), receipt.bill)

    def prompts(self, kind: str) -> list[str]:
        """Those of this run and of earlier ones."""
        paths = sorted(self.folder.glob(f"*-{kind}{PROMPT}"))
        return [path.read_bytes().decode(errors="replace") for path in paths]

    def unanswered(self, kind: str) -> list[str]:
        """The prompts that an interrupted run left open. Someone may have answered one since."""
        return [
            path.read_bytes().decode(errors="replace")
            for path in sorted(self.folder.glob(f"*-{kind}{PROMPT}"))
            if not path.with_name(path.name.removesuffix(PROMPT) + RECEIPT).exists()
        ]

    def ask(self, kind: str, prompt: str | Sequence[Message], *, key: str | None = None) -> str:
        """The reply's text. A rerun knows a call by its `key`, or without one by its prompt."""
        messages = [Message("user", prompt)] if isinstance(prompt, str) else prompt
        request = cache.digest(self.llm.name, kind, *(_content(messages) if key is None else [key]))
        with self._lock:
            if self.calls + self._pending >= self.max_calls:
                raise BudgetError(
                    f"All {self.max_calls} LLM calls are spent. Run the same command with a"
                    " higher --max-calls to go on from here."
                )
            saved = self._saved[request].pop(0) if self._saved.get(request) else None
            if not saved:
                self._purse.check(self.llm)
            self._pending += 1
        try:
            receipt, text = saved or self._call(kind, messages, request)
        except BaseException:
            with self._lock:
                self._pending -= 1
            raise
        with self._lock:
            self._pending -= 1
            self._asked[request] += 1
            id = _call_id(request, self._asked[request])
            self._purse.enter((self.folder, id), receipt.bill)
            self.answered.append(Answered(id, kind, saved is not None, receipt.bill))
        if self._on_progress:
            self._on_progress(self)
        if error := UNFINISHED.get(receipt.outcome):
            raise error(Reply(text, receipt.input_tokens, receipt.output_tokens))
        return text

    def _call(self, kind: str, messages: Sequence[Message], request: str) -> tuple[Receipt, str]:
        if pictures_in(messages) and not sees_pictures(self.llm):
            raise PicturesRefusedError(f"{self.llm.name} does not take pictures.")
        with self._lock:
            self.folder.mkdir(parents=True, exist_ok=True)
            stem = next_stem(kind, self.folder)
            files = prompt_files(stem, messages)
            for name, content in files.items():
                write_atomic(self.folder / name, content)
        outcome: Outcome = "complete"
        try:
            reply = self.llm.complete(messages, kind=kind)
        except UnfinishedReplyError as error:
            reply, outcome = error.reply, "cut" if isinstance(error, CutReplyError) else "refused"
        except PicturesRefusedError:
            for name in files:
                (self.folder / name).unlink()
            raise
        if reply.cost is None:
            self._purse.note_uncounted(self.llm)
        receipt = Receipt(
            format=1,
            llm=self.llm.name,
            request=request,
            outcome=outcome,
            room=self._room,
            **reply.bill.model_dump(exclude={"calls"}),
        )
        if reply.reasoning:
            write_atomic(self.folder / (stem + REASONING), reply.reasoning)
        write_atomic(self.folder / (stem + REPLY), reply.text)
        write_atomic(self.folder / (stem + RECEIPT), receipt.model_dump_json(indent=2) + "\n")
        return receipt, reply.text


def _call_id(request: str, number: int) -> str:
    return f"{request[:12]}-{number}"


def _content(messages: Sequence[Message]) -> list[str]:
    pictures = [f"{p.name} {hashlib.sha256(p.data).hexdigest()}" for p in pictures_in(messages)]
    return [flatten(messages), *pictures]


def _saved_calls(folder: Path, room: str | None) -> dict[str, list[tuple[Receipt, str]]]:
    """The answers that earlier runs got to each request, oldest first.

    A reply that was cut under other options than today's is left out, and so asked for afresh.
    """
    saved: dict[str, list[tuple[Receipt, str]]] = {}
    for path in sorted(folder.glob(f"*{RECEIPT}")):
        reply = path.with_name(path.name.removesuffix(RECEIPT) + REPLY)
        try:
            receipt = parse(Receipt, json.loads(path.read_bytes()), path)
            text = reply.read_bytes().decode()
        except (ValueError, FileNotFoundError):
            logger.warning("The saved call %s is damaged, and will be made again.", path)
            continue
        if receipt.outcome != "cut" or receipt.room in (None, room):
            saved.setdefault(receipt.request, []).append((receipt, text))
    return saved
