"""What every stage of one synthesis shares."""

import json
import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cwm.game.files import write_atomic
from cwm.game.playout import derive_seed
from cwm.llm.transcript import Transcript
from cwm.synthesis.choices import Options

Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    """Reported at each step, from any thread."""

    message: str | None  # None when only the counts have changed
    calls: int
    replayed: int  # calls that an earlier run paid for
    tokens: int


@dataclass(frozen=True)
class Run:
    transcript: Transcript
    options: Options
    say: Callable[[str], None]  # takes one line of progress
    notes: dict[str, str] = field(default_factory=dict)  # by stage: why it gave nothing

    @property
    def spent(self) -> str:
        return f"the limit of {self.options.max_calls} LLM calls left none for it"

    def seed(self, *purpose: object) -> int:
        return derive_seed(self.options.seed, *purpose)

    def measured(self, key: str, measure: Callable[[], Any]) -> Any:
        """A result that is timed or slow to get, kept so that a rerun takes the same path."""
        path = self.transcript.folder / "measured" / f"{key}.json"
        try:
            return json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            result = measure()
            write_atomic(path, json.dumps(result))
            return result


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
