"""Live progress of a run, and what to say if it stops."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.status import Status
from rich.text import Text

from cwm.cli.console import err, plain, print_json
from cwm.llm.client import CostLimitError, LLMError, SetupError
from cwm.report.bills import dollars
from cwm.synthesis.draft import SynthesisError
from cwm.synthesis.run import Progress

RESUME = "The replies so far are saved: the same command goes on from here."


class LiveProgress:
    """One line for each step on standard error, above a running count of calls and tokens."""

    def __init__(self, status: Status, max_calls: int) -> None:
        self.started = False
        self.calls = 0
        self._status, self._max_calls = status, max_calls
        self._detail: str | None = None

    def __call__(self, progress: Progress) -> None:
        self.started, self.calls = True, progress.calls
        detail = self._detail = progress.detail or self._detail
        counts = f"{progress.calls}/{self._max_calls} calls"
        counts += f", {progress.replayed} replayed" if progress.replayed else ""
        counts += f", {progress.tokens:,} tokens" if progress.tokens else ""
        counts += f", {dollars(progress.cost)}" if progress.cost else ""
        if progress.message:
            line = Text.assemble((f"[{counts}] ", "dim"), plain(progress.message))
            if progress.reminder and detail:
                line.append(f". {plain(detail)}")
            err.print(line, soft_wrap=True)
            detail = self._detail = None
        self._status.update(Text(f"{counts}. {plain(detail)}" if detail else counts))

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._status.stop()
        yield
        self._status.start()


@contextmanager
def live_progress(max_calls: int, *, as_json: bool) -> Iterator[LiveProgress]:
    progress = LiveProgress(status := err.status(Text("Preparing")), max_calls)
    try:
        with status:
            yield progress
    except SetupError:
        if progress.calls:
            err.print("The replies so far are saved, and will not be paid for again.")
        raise
    except CostLimitError as error:
        if as_json:
            print_json({"ok": False, "stopped": "max_cost", **error.bill.model_dump()})
        raise
    except (KeyboardInterrupt, LLMError, OSError):
        if progress.started:
            err.print(RESUME, soft_wrap=True)
        raise
    except SynthesisError as error:
        if as_json:
            print_json(error.summary.model_dump() | {"tier": None})
        raise
