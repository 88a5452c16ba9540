"""Search over a pack's code, which stays in its worker: one round trip a move."""

import base64
import functools
import logging
import random
import sys
from collections.abc import Callable
from importlib import metadata, resources
from typing import Any, Self, TypeVar

from pydantic import Base64Bytes, BaseModel, ValidationError

from cwm.errors import ModelError
from cwm.game import cache
from cwm.game.contract import Tier, View, shared_prefix
from cwm.game.pack import Pack
from cwm.runtime.lockstep import check_kernel
from cwm.runtime.untyped import COMPILE_SECONDS, Program
from cwm.worker import seat as search_tools
from cwm.worker.calls.search import SearchOptions, SearchResult
from cwm_sandbox import WorkerError, WorkerTimeoutError

log = logging.getLogger("cwm")
Answer = TypeVar("Answer")
Reply = TypeVar("Reply", bound=BaseModel)
_WITHOUT = {
    "inference.py": "the generic sampler takes over",
    "value.py": "the search uses rollouts",
    "kernel.py": "the game plays on the Python tier",
}


class _Reply(BaseModel):
    moves: list[tuple[str, int, float]] = []
    simulations: int = 0
    seconds: float = 0.0
    processor_seconds: float = 0.0
    mismatch: str | None = None
    inference_failure: str | None = None


class _Histories(BaseModel):
    histories: list[list[str]]
    mismatch: str | None


class _Prepared(BaseModel):
    machine_code: Base64Bytes | None


def _read(kind: type[Reply], data: object) -> Reply:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise ModelError("The game's code garbled the worker's reply") from error


class Searcher:
    """The planner for one pack. When an optional file fails, it says so and plays on without it.

    With an explicit `tier`, a failure of the kernel or the value function is an error instead.
    """

    def __init__(self, pack: Pack, *, tier: Tier | None = None, use_value: bool = True) -> None:
        if tier == "compiled" and "kernel.py" not in pack.files:
            raise ModelError(f"{pack.name} has no kernel, so it has no compiled tier.")
        self._pack = pack
        self._strict = tier is not None
        self._files = dict(pack.files)
        if tier == "python":
            self._files.pop("kernel.py", None)
        if not use_value:
            self._files.pop("value.py", None)
        self._program: Program | None = None
        self._view: View = []
        self._game: tuple[str, int] | None = None
        self._warned = False

    @property
    def tier(self) -> Tier:
        return "compiled" if "kernel.py" in self._files else "python"

    def prepare(self, options: SearchOptions | None = None) -> Tier:
        """Start the worker, compile and make room, so that a search with `options` need not."""
        self._persist(
            lambda program: options and program.call(search_tools.reserve, options=vars(options))
        )
        return self.tier

    def search(
        self,
        view: View,
        player: int,
        *,
        seed: int,
        options: SearchOptions,
        legal_actions: list[str] | None = None,
        game_id: str = "",
    ) -> SearchResult:
        """Rank the moves of `player`, among `legal_actions` if the referee shows them."""

        def ask(program: Program) -> Any:
            same_game = self._game == (game_id, player) and len(view) > len(self._view) > 0
            reply = program.call(
                search_tools.search,
                **self._news(view),
                player=player,
                seed=seed,
                options=vars(options),
                legal=legal_actions,
                same_game=same_game,
            )
            self._game = (game_id, player)
            while reply is None:
                reply = program.call(search_tools.resume)
            return reply

        reply = _read(_Reply, self._persist(ask))
        if reply.inference_failure and not self._warned:
            self._warned = True
            self._warn("inference.py", reply.inference_failure)
        moves = reply.moves
        if legal_actions is not None:
            allowed = set(legal_actions)
            moves = [move for move in moves if move[0] in allowed]
            moves = moves or [(random.Random(seed).choice(legal_actions), 0, 0.0)]
        if not moves:
            raise ModelError(reply.mismatch or "The model has no move here")
        return SearchResult(
            moves,
            reply.simulations,
            reply.seconds,
            self.tier,
            reply.mismatch,
            reply.processor_seconds,
        )

    def sample_histories(
        self, view: View, player: int, *, count: int, seed: int
    ) -> list[list[str]]:
        """Whole histories, chance included, that give `player` this view."""
        found = self._persist(
            lambda program: program.call(
                search_tools.histories, **self._news(view), player=player, count=count, seed=seed
            )
        )
        reply = _read(_Histories, found)
        if reply.mismatch:
            raise ModelError(f"No history was found for this view. {reply.mismatch}")
        return reply.histories

    def close(self) -> None:
        if self._program:
            self._program.close()
        self._program, self._view, self._game = None, [], None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _news(self, view: View) -> dict[str, Any]:
        """The part of `view` that the worker does not have yet."""
        keep = shared_prefix(self._view, view)
        self._view = list(view)
        return {"keep": keep, "steps": view[keep:]}

    def _persist(self, attempt: Callable[[Program], Answer]) -> Answer:
        """Run `attempt`, giving up optional files until it works.

        If it fails without them too, the fault is the model's own and they are taken back.
        """
        files = dict(self._files)
        reports: list[tuple[str, str]] = []
        retried = False
        while True:
            try:
                answer = attempt(self._started())
                break
            except ModelError as error:
                cause = error.__cause__
                died = isinstance(cause, WorkerError) and not isinstance(cause, WorkerTimeoutError)
                if died and not retried:  # it may have been killed from outside
                    retried = True
                    continue
                suspect = self._suspect(str(error))
                if suspect is None:
                    if reports:
                        self.close()
                    self._files = files
                    raise
                reports.append((suspect, str(error)))
                del self._files[suspect]
                self.close()
        for file, problem in reports:
            self._warn(file, problem)
        return answer

    def _suspect(self, message: str) -> str | None:
        optional = ["inference.py"] if self._strict else list(_WITHOUT)
        present = [file for file in optional if file in self._files]
        return min(present, key=lambda file: file not in message, default=None)

    def _warn(self, file: str, problem: str) -> None:
        last_line = problem.strip().rpartition("\n")[2][:300]
        log.warning("%s: %s failed, so %s. %s", self._pack.name, file, _WITHOUT[file], last_line)

    def _started(self) -> Program:
        if self._program and self._program.running:
            return self._program
        self.close()
        pack, compiled = self._pack, self.tier == "compiled"
        if compiled and pack.tier != "compiled":
            report = check_kernel(pack)
            if not report.ok:
                difference = report.message.partition("\n")[0]
                raise ModelError(f"kernel.py does not match the model: {difference}")
            cache.remember("lockstep", pack.kernel_digest, b"")
        files = self._files if compiled else self._files | _unchecked_kernel(pack)
        tools = [search_tools.__name__, *["cwm.worker.search.compiled_tier"] * compiled]
        program = Program(files, tools=tools, trusted=pack.bundled)
        shape = {"players": pack.players, "hidden": pack.information == "imperfect"}
        key = compiled and cache.digest(_planner_version(), shape, self._files)
        saved = cache.recall("compiled", key) if key else None
        try:
            program.call(search_tools.load, compiled=compiled)
            reply = program.call(
                search_tools.prepare,
                timeout=COMPILE_SECONDS,
                compiled=compiled,
                max_return=pack.settings.max_return,
                saved=saved and base64.b64encode(saved).decode(),
                **shape,
            )
            machine_code = _read(_Prepared, reply).machine_code
        except BaseException:
            program.close()
            raise
        if key and machine_code:
            cache.remember("compiled", key, machine_code)
        self._program = program
        return program


def _unchecked_kernel(pack: Pack) -> dict[str, str]:
    """The Python tier never runs the kernel, but `value.py` may import it."""
    return {name: text for name, text in pack.files.items() if name == "kernel.py"}


@functools.cache
def _planner_version() -> str:
    sources = sorted(
        file.read_text("utf-8")
        for package in ("cwm.worker.compiler", "cwm.worker.search")
        for file in resources.files(package).iterdir()
        if file.name.endswith(".py")
    )
    return cache.digest(sources, sys.version, [metadata.version(p) for p in ("numba", "numpy")])
