"""Live progress of a training, and its result in words and as JSON."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from rich.text import Text

from cwm.cli.console import err
from cwm.play.duel import Duel
from cwm.report.caveats import failures
from cwm.training.lessons import CHECKPOINT_SECONDS, Progress
from cwm.training.train import ROLLOUTS, Training

LINE_SECONDS = 15  # between the lines that stay on the screen, or go to a log


@contextmanager
def live_training(seconds: float) -> Iterator[Callable[[Progress], None]]:
    last = Progress("")

    def show(progress: Progress) -> None:
        nonlocal last
        line = progress.activity
        if progress.error is not None:
            line += (
                f": {progress.seconds:,.0f} of {seconds:,.0f} s, {progress.games:,} games,"
                f" predictions off by {progress.error:.3g}"
            )
        elif progress.games and progress.activity == last.activity:
            line += f": {progress.games:,} games"
        if progress.activity != last.activity or progress.seconds >= last.seconds + LINE_SECONDS:
            err.print(line, style="dim", soft_wrap=True)
            last = progress
        status.update(Text(line))

    try:
        with err.status(Text("Preparing")) as status:
            yield show
    except KeyboardInterrupt:
        if last.seconds >= CHECKPOINT_SECONDS:
            err.print("A checkpoint is saved: `cwm train` goes on from it.", soft_wrap=True)
        raise


def describe(result: Training) -> Iterator[str]:
    yield f"  Training    {result.games:,} games of self-play"
    yield f"  Strength    {_strength(result.match, result.rival)}"
    matches = [result.match]
    if result.against_rollouts and result.rival != ROLLOUTS:
        who = "" if result.kept else "Without the network: "
        yield f"              {who}{_strength(result.against_rollouts, ROLLOUTS)}"
        matches.append(result.against_rollouts)
    for match in matches:
        for line in failures("The players", match.fallbacks, None, match.notes):
            yield f"              {line}"
    verdict = "kept" if result.kept else "not kept, since that is no clear win"
    yield f"  Network     {verdict}: {result.network}"
    yield f"  Curve       {result.curve}"


def training_json(result: Training) -> dict[str, Any]:
    """`games` are those of self-play, and `score` is the deciding match's."""
    paths = {"network": str(result.network), "curve": str(result.curve)}
    return {"score": result.match.score} | asdict(result) | paths


def _strength(match: Duel, rival: str) -> str:
    return (
        f"{match.score:.0%} against {rival}, over {match.games:,} games at"
        f" {match.seconds_per_move:g} s a move (its return is {match.advantage:+.3g}"
        f" ± {1.96 * match.standard_error:.2g} beside theirs)"
    )
