"""Live progress of a run, and what to say if it stops."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.text import Text

from cwm.cli.console import err, plain, print_json
from cwm.llm.client import LLMError
from cwm.synthesis.draft import SynthesisError
from cwm.synthesis.run import Progress

RESUME = "The replies so far are saved: the same command goes on from here."


@contextmanager
def live_progress(max_calls: int, *, as_json: bool) -> Iterator[Callable[[Progress], None]]:
    """One line for each step on standard error, above a running count of calls and tokens."""
    started, detail = False, None

    def show(progress: Progress) -> None:
        nonlocal started, detail
        started = True
        detail = progress.detail or detail
        counts = f"{progress.calls}/{max_calls} calls"
        counts += f", {progress.replayed} replayed" if progress.replayed else ""
        counts += f", {progress.tokens:,} tokens" if progress.tokens else ""
        if progress.message:
            line = Text.assemble((f"[{counts}] ", "dim"), plain(progress.message))
            if progress.reminder and detail:
                line.append(f". {plain(detail)}")
            err.print(line, soft_wrap=True)
            detail = None
        status.update(Text(f"{counts}. {plain(detail)}" if detail else counts))

    try:
        with err.status(Text("Preparing")) as status:
            yield show
    except (KeyboardInterrupt, LLMError, OSError):
        if started:
            err.print(RESUME, soft_wrap=True)
        raise
    except SynthesisError as error:
        if as_json:
            print_json(error.summary.model_dump() | {"tier": None})
        raise
