"""`cwm check`: test a pack against its referee, its records and the contract."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from cwm.cli import mapped
from cwm.cli.console import (
    GameArgument,
    JsonOption,
    RefereeOption,
    SeedOption,
    err,
    out,
    plain,
    print_json,
    share,
)
from cwm.cli.synthesis.flags import MaxCallsOption, UrlOption
from cwm.errors import InputError
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.store import load_pack
from cwm.validation.check import check_pack
from cwm.validation.mapped.store import Pairing
from cwm.validation.progress import OnProgress
from cwm.validation.report import Report
from cwm.validation.truth import find_truth

MAX_TRANSITIONS = 200_000
MAPPING_CALLS = 8
_QUIET_SECONDS = 15.0


def command(
    game: GameArgument,
    referee: RefereeOption = None,
    records: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Games to test on. Default, with no referee: the pack's own."
        ),
    ] = None,
    transitions: Annotated[
        int,
        typer.Option(min=1, max=MAX_TRANSITIONS, help="How many fresh transitions to test."),
    ] = 10_000,
    observations: Annotated[
        bool,
        typer.Option(help="Compare observations. Turn off if the pack has a format of its own."),
    ] = True,
    llm: Annotated[
        str | None,
        typer.Option(
            "--llm",
            metavar="LLM",
            help="Have this LLM write a mapping to a --referee that has another notation:"
            " anthropic/MODEL, openai/MODEL or exchange/DIR.",
        ),
    ] = None,
    url: UrlOption = None,
    max_calls: MaxCallsOption = MAPPING_CALLS,
    seed: SeedOption = 0,
    json: JsonOption = False,
) -> None:
    """Test a game's code against its referee, recorded games and the contract."""
    pack = load_pack(game)
    if llm is not None and referee is None:
        raise InputError("--llm writes a mapping to a referee. Name one with --referee.")
    if url is not None and llm is None:
        raise InputError("--url needs --llm.")
    truth = find_truth(pack, referee=referee, records=records, observations=observations)
    if referee is not None and truth.referee:
        pairing = Pairing(pack, truth.referee)
        saved = pairing.saved()
        if records and (saved or llm is not None):
            raise InputError("A check through a mapping reads no records. Check them on their own.")
        if llm is not None:
            findings = mapped.with_llm(pairing, llm, url, max_calls, seed, transitions)
            raise typer.Exit(mapped.report(pairing, findings, referee, as_json=json))
        if saved:
            with _progress() as say:
                findings = mapped.with_saved(pairing, saved, seed, transitions, say)
            raise typer.Exit(mapped.report(pairing, findings, referee, as_json=json))
        mapped.require_one_notation(pairing, referee)
    with _progress() as say:
        report = check_pack(pack, truth, seed=seed, transitions=transitions, on_progress=say)
    if json:
        print_json(_as_json(report))
    else:
        _show(pack, report, " and ".join(truth.sources))
    if not report.ok:
        raise typer.Exit(1)


@contextmanager
def _progress() -> Iterator[OnProgress]:
    """A spinner in a terminal. Elsewhere, a line now and then once the check proves long."""
    if err.is_terminal:
        with err.status("Starting") as status:
            yield lambda line: status.update(Text(plain(line)))
        return
    said = time.monotonic()

    def say(line: str) -> None:
        nonlocal said
        if time.monotonic() - said >= _QUIET_SECONDS:
            said = time.monotonic()
            err.print(plain(line), soft_wrap=True)

    yield say


def _as_json(report: Report) -> dict[str, object]:
    return {
        "ok": report.ok,
        "accuracy": {"transition": report.transition, "inference": report.inference},
        "transitions": report.transitions,
        "failures": [
            {"kind": failure.kind, "message": failure.message, "actions": failure.actions}
            for failure in report.failures
        ],
        "unverified": report.unverified,
        "endings": report.endings,
        "features": report.features and asdict(report.features),
        "scenes": report.scenes,
        "variants": report.variants,
    }


def _show(pack: Pack, report: Report, against: str) -> None:
    def say(text: str, style: str | None = None) -> None:
        out.print(plain(text), style=style, soft_wrap=True)

    for failure in report.failures:
        say(f"Failed: {failure.kind.replace('_', ' ')}", "bold red")
        say(failure.message + "\n")
    if report.transition is not None:
        tested = f"{report.transitions:,} transitions, against {against}"
        say(f"Transition accuracy  {share(report.transition)}  ({tested})")
    if report.inference is not None:
        sampler = "inference.py" if Part.INFERENCE in pack.parts else "the generic sampler"
        say(f"Inference accuracy   {share(report.inference)}  ({sampler})")
    if report.endings:
        say(f"Games played out     {report.endings:,}")
    if features := report.features:
        twins = (
            f", and {features.twins:,} pairs that a seat cannot tell apart"
            if features.twins
            else ""
        )
        say(f"Features tried in    {features.states:,} states{twins}")
    if report.scenes:
        say(f"Board drawn in       {report.scenes:,} views")
    if report.variants:
        say(f"Variants checked     {'; '.join(report.variants)}")
    for gap in report.unverified:
        say(f"Not verified: {gap}", "yellow")
    if report.ok:
        say(f"{pack.label} passed.", "bold green")
        return
    if any(failure.kind == "observations" for failure in report.failures):
        say("If the pack's observations have a format of their own, add --no-observations.")
    say(f"{pack.label} failed.", "bold red")
