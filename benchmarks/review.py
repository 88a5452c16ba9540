"""Hold `cwm review` to a solver: `python -m benchmarks.review --seed 1`.

It needs the dependency group `experts`. It counts simulations, so a busy machine will do.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, cycle, product
from typing import Annotated

import typer

from cwm.agents.specs import close_agent, make_agent
from cwm.analysis.review.results import Review
from cwm.analysis.review.run import review
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.game.records import Record
from cwm.game.store import load_pack
from cwm.play.loop import play_game
from cwm.play.stage import Stage
from leaderboards.experts.bots.connect_four import Solver
from leaderboards.experts.measures import Share, ratio

WEAK = ["random", "cwm:level=beginner", "openspiel:sims=30"]


def played(pack: Pack, specs: list[str], games: int, seed: int) -> list[Record]:
    with ExitStack() as stack:
        referee = stack.enter_context(Stage(pack)).referee
        seats = [[make_agent(spec, pack) for spec in specs] for _ in range(pack.players)]
        for player in chain(*seats):
            stack.callback(close_agent, player)
        return [
            play_game(pack, referee, pair, seed=derive_seed(seed, number), game_id=str(number))
            for number, pair in zip(range(games), cycle(product(*seats)), strict=False)
        ]


def main(
    games: Annotated[int, typer.Option(min=2)] = 50,
    seed: int = 0,
    agent: Annotated[list[str], typer.Option(help="Each meets each, in both seats.")] = WEAK,
    effort: float = 1.0,
    jobs: Annotated[int, typer.Option(min=1, help="Reviews at a time.")] = 1,
) -> None:
    """Review weak agents at connect four, and compare the blunders with BitBully's."""
    pack, solver = load_pack("connect_four"), Solver()
    records = played(pack, agent, games, seed)

    def reviewed(record: Record) -> Review:
        with Stage(pack) as stage:
            return review(record, stage, effort=effort)

    found: list[Share] = []
    right: list[Share] = []
    moves = ungraded = 0
    with ThreadPoolExecutor(jobs) as pool:
        for record, result in zip(records, pool.map(reviewed, records), strict=True):
            marked = {move.step for move in result.moves if move.blunder}
            true = solver.changes_of_result(record.actions)
            found.append((len(marked & true), len(true)))
            right.append((len(marked & true), len(marked)))
            moves, ungraded = moves + len(result.moves), ungraded + result.fallbacks
            for caveat in result.caveats:
                typer.echo(f"Game {record.id}: {caveat}")
            typer.echo(f"Reviewed {len(found)} of {games}", err=True)
    typer.echo(f"{games} games, {moves:,} moves, {ungraded} ungraded")
    for words, shares in (("changes of result are marked", found), ("marks are right", right)):
        value, interval = ratio(shares)
        low, high = interval or (value, value)
        hits, total = map(sum, zip(*shares, strict=True))
        typer.echo(f"{hits} of {total} {words}: {value:.1%} ({low:.1%} to {min(high, 1):.1%})")


if __name__ == "__main__":
    typer.run(main)
