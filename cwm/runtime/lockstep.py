"""Check that a kernel plays exactly as its model does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from cwm.errors import ModelError
from cwm.game.pack import Pack
from cwm.game.playout import derive_seed
from cwm.runtime.untyped import COMPILE_SECONDS, Program

BATCH = 20
ENOUGH_FAILURES = 20  # to choose a short one from
_TOOLS = "cwm.worker.probes.lockstep"  # named, not imported: it would load Numba here


@dataclass(frozen=True)
class KernelReport:
    accuracy: float  # the share of games that matched from start to end
    message: str = ""
    actions: list[str] = field(default_factory=list)  # the moves that lead to the difference

    @property
    def ok(self) -> bool:
        return not self.message


class _Game(BaseModel):
    actions: list[str]
    failure: str | None


_GAMES: TypeAdapter[list[_Game]] = TypeAdapter(Annotated[list[_Game], Field(min_length=1)])


def check_kernel(
    pack: Pack, *, seed: int = 0, steps: int = 10_000, lines: Sequence[Sequence[str]] = ()
) -> KernelReport:
    """Follow `lines`, then `steps` random actions, and report the shortest failing game."""
    played = walked = 0
    failed: list[_Game] = []
    try:
        with Program(pack.files, tools=[_TOOLS], trusted=pack.bundled) as program:
            hidden = pack.information == "imperfect"
            program.call(f"{_TOOLS}:load", players=pack.players, hidden=hidden)
            program.call(f"{_TOOLS}:compile_kernel", timeout=COMPILE_SECONDS)
            for played, game in enumerate(_games(program, lines, seed), start=1):
                if game.failure:
                    failed.append(game)
                if played > len(lines):
                    walked += len(game.actions) + 1
                if walked >= steps or len(failed) == ENOUGH_FAILURES:
                    break
    except (ModelError, ValidationError) as error:
        return KernelReport(0.0, str(error))
    if not failed:
        return KernelReport(1.0)
    shortest = min(failed, key=lambda game: len(game.actions))
    return KernelReport(1 - len(failed) / played, str(shortest.failure), shortest.actions)


def _games(program: Program, lines: Sequence[Sequence[str]], seed: int) -> Iterator[_Game]:
    """Games without end. Each has its own seed, so the size of a batch changes nothing."""
    done = 0
    while True:
        numbers = range(done, done + BATCH)
        reply = program.call(
            f"{_TOOLS}:play",
            lines=[list(lines[n]) if n < len(lines) else [] for n in numbers],
            seeds=[derive_seed(seed, n) for n in numbers],
        )
        games = _GAMES.validate_python(reply)
        done += len(games)
        yield from games
