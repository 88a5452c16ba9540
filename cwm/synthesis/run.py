"""What every stage of one run shares: the LLM, the user's choices and the line of progress."""

import itertools
import json
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

from cwm.game.files import write_atomic
from cwm.game.playout import derive_seed
from cwm.llm.client import LLM
from cwm.llm.providers import open_llm
from cwm.llm.purse import Purse
from cwm.llm.transcript import Transcript
from cwm.synthesis.choices import Choices

PULSE_SECONDS = 20  # between reminders of a long step

Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    """Reported at each step, from any thread."""

    message: str | None  # None when only the counts have changed
    calls: int
    replayed: int  # calls that an earlier run paid for
    tokens: int
    detail: str | None = None  # how far a long step has come
    reminder: bool = False  # the message repeats a step that is still going on
    cost: float | None = None  # in US dollars, where the price is known


OnProgress = Callable[[Progress], None]


@dataclass(frozen=True)
class Run:
    transcript: Transcript
    choices: Choices
    on_progress: OnProgress | None = None
    sound_in_variants: set[str] = field(default_factory=set)  # digests of code that has passed

    @classmethod
    def start(
        cls, llm: LLM, folder: Path, choices: Choices, on_progress: OnProgress | None = None
    ) -> Self:
        """A run that replays the calls that are saved in `folder`, and saves its own there."""
        transcript = Transcript(
            llm,
            folder,
            max_calls=choices.max_calls,
            purse=Purse(choices.max_cost),
            on_progress=lambda _: run.say(None),
        )
        run = cls(transcript, choices, on_progress)
        return run

    @property
    def spent(self) -> str:
        return f"the limit of {self.choices.max_calls} LLM calls left none for it"

    def say(
        self, message: str | None, *, detail: str | None = None, reminder: bool = False
    ) -> None:
        if self.on_progress:
            replayed, bill = self.transcript.replayed, self.transcript.bill
            self.on_progress(
                Progress(message, bill.calls, replayed, bill.tokens, detail, reminder, bill.cost)
            )

    def tell(self, detail: str) -> None:
        """Report how far the current step has come."""
        self.say(None, detail=detail)

    @contextmanager
    def step(self, message: str) -> Iterator[None]:
        """Announce work that may be long, and say so again for as long as it lasts."""
        done = threading.Event()

        def pulse() -> None:
            for seconds in itertools.count(PULSE_SECONDS, PULSE_SECONDS):
                if done.wait(PULSE_SECONDS):
                    return
                self.say(f"{message} ({seconds} s so far)", reminder=True)

        self.say(message)
        threading.Thread(target=pulse, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def seed(self, *purpose: object) -> int:
        return derive_seed(self.choices.seed, *purpose)

    def measured(self, key: str, measure: Callable[[], Any]) -> Any:
        """A result that is timed or slow to get, kept so that a rerun takes the same path."""
        path = self.transcript.folder / "measured" / f"{key}.json"
        try:
            return json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            result = measure()
            write_atomic(path, json.dumps(result))
            return result


def client(llm: str | LLM | None) -> LLM:
    """The LLM itself, from its name or from the key that is set."""
    return open_llm(llm) if isinstance(llm, str | None) else llm


def concurrently(*jobs: Callable[[], Result]) -> list[Result]:
    """Run `jobs` side by side. If some fail, the others finish, so that no paid reply is lost.

    An executor would not do: its threads would hold up Ctrl-C until the LLM had answered.
    """
    if len(jobs) == 1:
        return [jobs[0]()]
    results: dict[int, Result] = {}
    endings: queue.Queue[BaseException | None] = queue.Queue()

    def work(index: int) -> None:
        try:
            results[index] = jobs[index]()
        except BaseException as error:
            endings.put(error)
        else:
            endings.put(None)

    for index in range(len(jobs)):
        threading.Thread(target=work, args=(index,), daemon=True).start()
    if errors := [error for _ in jobs if (error := endings.get())]:
        raise errors[0]
    return [results[index] for index in range(len(jobs))]
