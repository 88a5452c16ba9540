"""An agent in a process of its own, so that a crash or a hang costs it one game and no more."""

from collections.abc import Callable
from dataclasses import replace

from cwm.agents.child import Child, ChildError, ChildTimeoutError
from cwm.agents.protocol import Agent, Decision, ForfeitError, Turn
from cwm.agents.specs import close_agent, prepare_agent
from cwm.errors import ModelError
from cwm.game.contract import View, shared_prefix

START_SECONDS = 300.0


class HostedAgent:
    """Stands in for the agent that `build()` makes, and restarts it after a failure."""

    def __init__(self, build: Callable[[], Agent], *, move_time: float | None = None) -> None:
        self._build = build
        self._move_time = move_time
        self._child: Child | None = None
        self._prepared = False
        self._failure: str | None = None  # of the last `prepare`, for the next move to report
        self._view: View = []
        self.needs_legal_actions = False

    def start(self) -> Child:
        """Build the agent unless it is running. A mistake in its spec is an `InputError`."""
        if self._child is None or not self._child.alive:
            self._child, self._prepared, self._view = Child(_Host), False, []
            try:
                self.needs_legal_actions = self._child.call(
                    "build", self._build, timeout=START_SECONDS
                )
            except BaseException:
                self._child.kill()
                raise
        return self._child

    def prepare(self) -> None:
        self._failure = None
        try:
            child = self.start()
            if not self._prepared:
                child.call("prepare", timeout=START_SECONDS)
                self._prepared = True
        except (ChildError, ModelError, ForfeitError) as error:
            self._failure = f"Could not start: {error}"
            self.close()

    def act(self, turn: Turn) -> Decision:
        if not self._failure:
            self.prepare()
        if failure := self._failure:
            self._failure = None
            raise ForfeitError(failure)
        known = shared_prefix(self._view, turn.view)
        self._view = list(turn.view)
        news = replace(turn, view=turn.view[known:])
        try:
            decision: Decision = self.start().call("act", news, known, timeout=self._move_time)
        except ChildTimeoutError as error:
            raise ForfeitError(f"Out of time: {error}") from error
        except ChildError as error:
            raise ForfeitError(f"Crashed: {error}") from error
        return decision

    def close(self) -> None:
        if self._child:
            self._child.close()


class _Host:
    """The far end. It keeps the view, so that only its new part travels with each move."""

    def __init__(self) -> None:
        self._view: View = []

    def build(self, build: Callable[[], Agent]) -> bool:
        self._agent = build()
        return bool(getattr(self._agent, "needs_legal_actions", False))

    def prepare(self) -> None:
        prepare_agent(self._agent)

    def act(self, news: Turn, known: int) -> Decision:
        self._view[known:] = news.view
        try:
            answer = self._agent.act(replace(news, view=list(self._view)))
        except ModelError as error:
            raise ForfeitError(f"Its model failed: {error}") from error
        decision = answer if isinstance(answer, Decision) else Decision(answer)
        if not isinstance(decision.action, str):
            raise ForfeitError(f"A move is a string, not {repr(decision.action)[:100]}")
        return replace(decision, action=str(decision.action))

    def close(self) -> None:
        close_agent(self._agent)
