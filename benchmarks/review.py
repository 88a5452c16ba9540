"""Hold `cwm review` to a solver: `python -m benchmarks.review --seed 1`.

It needs the dependency group `experts`. It counts simulations, so a busy machine will do.
"""

from contextlib import ExitStack
from itertools import chain, cycle, product
from typing import Annotated

import typer

from cwm.agents.specs import close_agent, make_agent
from cwm.analysis.review.run import review
from cwm.game.playout import derive_seed
from cwm.game.store import load_pack
from cwm.play.loop import play_game
from cwm.play.stage import Stage
from leaderboards.experts.bots.connect_four import Solver
from leaderboards.experts.measures import Share, ratio

WEAK = ["random", "cwm:level=beginner", "openspiel:sims=30"]


def main(
    games: Annotated[int, typer.Option(min=2)] = 50,
    seed: int = 0,
    agent: Annotated[list[str], typer.Option(help="Each meets each, in both seats.")] = WEAK,
    effort: float = 1.0,
) -> None:
    """Review weak agents at connect four, and compare the blunders with BitBully's."""
    pack, solver = load_pack("connect_four"), Solver()
    found: list[Share] = []
    right: list[Share] = []
    moves = ungraded = 0
    with ExitStack() as stack:
        stage = stack.enter_context(Stage(pack))
        seats = [[make_agent(spec, pack) for spec in agent] for _ in range(pack.players)]
        for player in chain(*seats):
            stack.callback(close_agent, player)
        for number, pair in zip(range(games), cycle(product(*seats)), strict=False):
            deal = derive_seed(seed, number)
            record = play_game(pack, stage.referee, pair, seed=deal, game_id=str(number))
            result = review(record, stage, effort=effort)
            marked = {move.step for move in result.moves if move.blunder}
            true = solver.changes_of_result(record.actions)
            found.append((len(marked & true), len(true)))
            right.append((len(marked & true), len(marked)))
            moves, ungraded = moves + len(result.moves), ungraded + result.fallbacks
            typer.echo(f"Reviewed {number + 1} of {games}", err=True)
    typer.echo(f"{games} games, {moves:,} moves, {ungraded} ungraded")
    for words, shares in (("changes of result are marked", found), ("marks are right", right)):
        value, interval = ratio(shares)
        low, high = interval or (value, value)
        hits, total = map(sum, zip(*shares, strict=True))
        typer.echo(f"{hits} of {total} {words}: {value:.1%} ({low:.1%} to {min(high, 1):.1%})")


if __name__ == "__main__":
    typer.run(main)
