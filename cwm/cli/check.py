"""`cwm check`: test a pack against its referee, its records and the contract."""

import logging
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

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
from cwm.errors import InputError, ModelError
from cwm.game.pack import Pack
from cwm.game.records import Record, read_records
from cwm.game.staleness import stale_rules
from cwm.game.store import load_pack
from cwm.referees.source import Referee, find_referee, referee_of
from cwm.validation.check import check_pack
from cwm.validation.report import Report

MAX_TRANSITIONS = 200_000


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
    seed: SeedOption = 0,
    json: JsonOption = False,
) -> None:
    """Test a game's code against its referee, recorded games and the contract."""
    pack = load_pack(game)
    if warning := stale_rules(pack):
        logging.getLogger("cwm").warning("%s", warning)
    truth = _fitting_referee(referee, pack) if referee is not None else referee_of(pack)
    if records is None and truth is None and pack.path and (pack.path / "records.jsonl").is_file():
        records = pack.path / "records.jsonl"
    games = read_records(records) if records else []
    if not observations and any(record.viewer is not None for record in games):
        raise InputError(f"{records} is closed-deck, which is tested by its observations alone.")
    _refuse_other_players(pack, games, records)
    with err.status("Starting") as status:
        report = check_pack(
            pack,
            referee=truth,
            records=games,
            seed=seed,
            transitions=transitions,
            observations=observations,
            on_progress=status.update,
        )
    if json:
        print_json(_as_json(report))
    else:
        against = [str(source) for source in (referee or (truth and truth.spec), records) if source]
        _show(pack, report, " and ".join(against))
    if not report.ok:
        raise typer.Exit(1)


def _fitting_referee(spec: str, pack: Pack) -> Referee:
    referee = find_referee(spec)
    try:
        with closing(referee.open()) as engine:
            players = len(engine.position([]).observations)
    except ModelError as error:
        raise InputError(f"{spec} does not work as a referee:\n{error}") from error
    if players != pack.players:
        raise InputError(f"{spec} is a game for {players}, and {pack.name} is for {pack.players}.")
    return referee


def _refuse_other_players(pack: Pack, games: list[Record], path: Path | None) -> None:
    for record in games:
        if len(record.returns) != pack.players:
            raise InputError(
                f"{path}: record {record.id!r} is of a game for {len(record.returns)} players,"
                f" and {pack.name} is for {pack.players}."
            )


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
        sampler = "inference.py" if "inference.py" in pack.files else "the generic sampler"
        say(f"Inference accuracy   {share(report.inference)}  ({sampler})")
    for gap in report.unverified:
        say(f"Not verified: {gap}", "yellow")
    if report.ok:
        say(f"{pack.name} passed.", "bold green")
        return
    if any(failure.kind == "observations" for failure in report.failures):
        say("If the pack's observations have a format of their own, add --no-observations.")
    say(f"{pack.name} failed.", "bold red")
