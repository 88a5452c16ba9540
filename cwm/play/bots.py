"""Agents that get ready in the background, so that nobody waits to see the board."""

import threading
from concurrent.futures import Future, wait

from cwm.agents.protocol import Decision, Turn
from cwm.agents.specs import AgentSpec, close_agent, make_agent, prepare_agent
from cwm.game.pack import Pack

# By game, the first search to get ready. The others wait for its machine code, and compile nothing.
_pioneers: dict[str, Future[None]] = {}


class Bot:
    def __init__(self, spec: AgentSpec, pack: Pack) -> None:
        self.spec = spec
        self._agent = make_agent(spec, pack)
        self._game = pack.label
        self._prepared: Future[None] | None = None

    def start(self) -> Future[None]:
        """Begin to prepare, on a daemon thread: leaving the game must not wait for a compiler."""
        if self._prepared is None:
            self._prepared = Future()
            threading.Thread(target=self._prepare, args=[self._prepared], daemon=True).start()
        return self._prepared

    def act(self, turn: Turn) -> str | Decision:
        self.start().result()
        return self._agent.act(turn)

    def close(self) -> None:
        if self._prepared is None:
            close_agent(self._agent)
        else:
            self._prepared.add_done_callback(lambda _: close_agent(self._agent))

    def _prepare(self, outcome: Future[None]) -> None:
        if self.spec.kind == "cwm":
            wait({_pioneers.setdefault(self._game, outcome)} - {outcome})
        try:
            prepare_agent(self._agent)
        except BaseException as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)
