"""`cwm bench`: simulations a second, beside OpenSpiel's."""

import os
from collections import defaultdict
from dataclasses import asdict
from typing import Annotated, Any, Literal

import typer
from rich.table import Column, Table
from rich.text import Text

from cwm.arena.bench import Benchmark, bench, geometric_means
from cwm.cli.console import JsonOption, SeedOption, err, out, plain, print_json, print_trimmed
from cwm.game.folders import bundled_games
from cwm.game.store import load_pack
from cwm.report.grid import NOTHING


def command(
    game: Annotated[
        str | None,
        typer.Argument(metavar="[GAME]", help="A game or a pack. Without it, every bundled game."),
    ] = None,
    seconds: Annotated[float, typer.Option(help="Search time for each side in each game.")] = 2.0,
    threads: Annotated[
        int, typer.Option(min=1, max=4 * (os.cpu_count() or 1), help="Threads on our side.")
    ] = 1,
    tier: Annotated[
        Literal["compiled", "python"] | None,
        typer.Option(help="With python: that tier beside OpenSpiel's Python bot, on one model."),
    ] = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Time the search beside OpenSpiel's, from a game's first decision.

    Both sides play one random rollout a simulation. Solvers, value functions, stored policies and
    tree reuse are off. The search with a pack's network is timed too.
    """
    bundled = sorted(file.parent.name for file in bundled_games().glob("*/game.toml"))
    results = []
    for pack in [load_pack(name) for name in ([game] if game is not None else bundled)]:
        with err.status(Text(f"Timing {plain(pack.label)}")):
            results.append(bench(pack, seconds=seconds, threads=threads, tier=tier, seed=seed))
    if not as_json:
        _show(results)
    elif game is not None:
        print_json(_facts(results[0]))
    else:
        print_json(
            {"games": list(map(_facts, results)), "geometric_means": geometric_means(results)}
        )


def _facts(result: Benchmark) -> dict[str, Any]:
    return asdict(result) | {"ratio": result.ratio}


def _show(results: list[Benchmark]) -> None:
    networks = any(result.network_simulations_per_second for result in results)
    titles = ["cwm", *["Network"] * networks, "OpenSpiel", "Ratio", "Rollout"]
    figures = [Column(title, justify="right") for title in titles]
    names = Column("Game", overflow="fold", no_wrap=True)
    table = Table(names, "Tier", *figures, "Bot", box=None, pad_edge=False, collapse_padding=True)
    notes = defaultdict(list)
    for result in results:
        lengths = (
            f"{steps:.0f}" for steps in (result.rollout_steps, result.baseline_rollout_steps)
        )
        learned = result.network_simulations_per_second
        table.add_row(
            plain(result.game),
            result.tier,
            f"{result.simulations_per_second:,.0f}",
            *[f"{learned:,.0f}" if learned else NOTHING] * networks,
            f"{result.baseline_simulations_per_second:,.0f}",
            f"{result.ratio:,.1f}×",
            "/".join(dict.fromkeys(lengths)),
            result.baseline.removesuffix("Bot").replace("Python", "Py"),
        )
        for note in result.differences:
            notes[note].append(plain(result.game))
    threads = results[0].threads
    sides = "one thread each" if threads == 1 else f"{threads} threads against OpenSpiel's one"
    out.print(f"Simulations a second, {sides}\n", style="bold")
    print_trimmed(table)
    out.print()
    if len(results) > 1:
        for language, mean in geometric_means(results).items():
            out.print(f"Geometric mean against the {language} bots: {mean:,.1f}×", style="bold")
    for result in results:
        if result.thread_gain:
            out.print(f"{plain(result.game)}: {result.thread_gain:.2f}× our own single thread")
    out.print(
        "Rollout: the mean steps of a random game from there (ours/OpenSpiel's).", style="dim"
    )
    if networks:
        out.print("Network: cwm with the pack's network. The ratio is without it.", style="dim")
    for note, games in notes.items():
        out.print(f"{', '.join(games)}: {note}" if len(results) > 1 else note, style="dim")
