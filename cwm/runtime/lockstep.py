"""Check that a kernel plays exactly as its model does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.runtime.program import GARBLED, Program
from cwm.worker.calls.probes import CompileKernel, LoadKernel, LockstepGame, PlayLockstep

BATCH = 20
ENOUGH_FAILURES = 20  # to choose a short one from
STEPS_AN_ENDING = 1_000  # however long the games, one is played to its end for so many steps


@dataclass(frozen=True)
class KernelReport:
    accuracy: float  # the share of games that matched from start to end
    message: str = ""
    actions: list[str] = field(default_factory=list)  # the moves that lead to the difference

    @property
    def ok(self) -> bool:
        return not self.message


def check_kernel(
    pack: Pack, *, seed: int = 0, steps: int = 10_000, lines: Sequence[Sequence[str]] = ()
) -> KernelReport:
    """Follow `lines`, then `steps` random actions, and report the shortest failing game."""
    played = walked = 0
    failed: list[LockstepGame] = []
    try:
        with Program(pack.code(Part.MODEL, Part.KERNEL), [PlayLockstep]) as program:
            program.ask(LoadKernel(pack.players, pack.hidden))
            program.ask(CompileKernel())
            games = _games(program, lines, seed, pack.settings.turn_cap)
            for played, game in enumerate(games, start=1):
                if game.failure:
                    failed.append(game)
                if played > len(lines):
                    walked += len(game.actions) + 1
                enough = walked >= steps and played - len(lines) >= steps // STEPS_AN_ENDING
                if enough or len(failed) == ENOUGH_FAILURES:
                    break
    except ModelError as error:
        return KernelReport(0.0, str(error))
    if not failed:
        return KernelReport(1.0)
    shortest = min(failed, key=lambda game: len(game.actions))
    return KernelReport(1 - len(failed) / played, str(shortest.failure), shortest.actions)


def _games(
    program: Program, lines: Sequence[Sequence[str]], seed: int, cap: int | None
) -> Iterator[LockstepGame]:
    """Games without end. Each has its own seed, so the size of a batch changes nothing."""
    done = 0
    while True:
        numbers = range(done, done + BATCH)
        given = [list(lines[n]) if n < len(lines) else [] for n in numbers]
        games = program.ask(PlayLockstep(given, [derive_seed(seed, n) for n in numbers], cap))
        if not games:
            raise ModelError(GARBLED)
        done += len(games)
        yield from games
