"""The `llm:LLM` agent: an LLM that picks each move itself, from the rules and its own view."""

from pydantic import Field

from cwm.agents.options import POSITIONAL, read_options
from cwm.agents.protocol import Agent, Decision, ForfeitError, Turn, VoidGameError
from cwm.errors import InputError
from cwm.game.calls import Call
from cwm.game.pack import Pack
from cwm.llm.client import (
    LLM,
    Message,
    ProviderError,
    RateLimitError,
    SetupError,
    UnfinishedReplyError,
)
from cwm.llm.history import compact, history_of
from cwm.llm.moves import extract_move
from cwm.llm.options import ServiceOptions
from cwm.llm.providers import CHOICES, open_llm
from cwm.llm.templates import render

RETRIES = 2
ASKED_AGAIN = "The LLM was asked again after a reply with no legal move."
MAX_QUOTED_REPLY = 2000  # characters of a rejected reply that are sent back, from its end


class LLMOptions(ServiceOptions):
    retries: int = Field(default=RETRIES, ge=0, le=100)


class LLMAgent:
    """Plays what the LLM states and nothing else, asking again up to `retries` times a move."""

    def __init__(self, pack: Pack, llm: LLM, *, retries: int = RETRIES) -> None:
        self._pack = pack
        self._llm = llm
        self._retries = retries

    def act(self, turn: Turn) -> Decision:
        calls: list[Call] = []
        try:
            move = self._ask(turn, calls)
        except (ForfeitError, VoidGameError) as error:
            error.calls = tuple(calls)
            raise
        notes = (ASKED_AGAIN,) if len(calls) > 1 else ()
        return Decision(move, tokens=_tokens(calls), notes=notes, calls=tuple(calls))

    def _ask(self, turn: Turn, calls: list[Call]) -> str:
        messages = [Message("user", self._prompt(turn))]
        for _ in range(self._retries + 1):
            problem: str | None
            try:
                reply = self._llm.complete(messages, kind="move")
            except UnfinishedReplyError as error:
                # A move in a reply that stops short may not be the one it would have ended on.
                reply, move, problem = error.reply, None, str(error)
            except SetupError:  # playing the game again would meet the same refusal
                raise
            except (ProviderError, RateLimitError, OSError) as error:
                raise VoidGameError(str(error)) from error
            else:
                move = extract_move(reply.text, turn.legal_actions)
                problem = _problem_with(move, turn.legal_actions)
            calls.append(
                Call(
                    llm=self._llm.name,
                    prompt=messages[-1].text.encode(errors="replace").decode(),
                    reasoning=reply.reasoning,
                    reply=reply.text,
                    problem=problem,
                    bill=reply.bill,
                )
            )
            if move and not problem:
                return move
            messages += [
                Message("assistant", reply.text[-MAX_QUOTED_REPLY:]),
                Message("user", render("move_again", problem=problem)),
            ]
        raise ForfeitError(f"{problem} (Try {len(calls)} of {len(calls)}.)", _tokens(calls))

    def _prompt(self, turn: Turn) -> str:
        return render(
            "move",
            rules=self._pack.rules,
            players=self._pack.players,
            information=self._pack.information,
            player=turn.player,
            history=history_of(turn.view, self._pack.information),
            observation=compact(turn.observation),
            legal_actions=turn.legal_actions,
        )


def _problem_with(move: str | None, legal: list[str] | None) -> str | None:
    if not move:
        return "No move was stated."
    return None if legal is None or move in legal else f"{move[:100]!r} is not a legal move."


def _tokens(calls: list[Call]) -> int:
    return sum(call.bill.tokens for call in calls)


def llm_of(options: dict[str, str]) -> tuple[LLM, int]:
    """The LLM that an agent's options name, and its `retries`."""
    named = {key: value for key, value in options.items() if key != POSITIONAL}
    settings = read_options("llm", named, LLMOptions)
    if POSITIONAL not in options:
        raise InputError(f"Agent 'llm' is written llm:LLM. {CHOICES}")
    service = settings.model_dump(exclude_unset=True, exclude={"retries"})
    return open_llm(options[POSITIONAL], **service), settings.retries


def from_spec(pack: Pack, options: dict[str, str]) -> Agent:
    llm, retries = llm_of(options)
    return LLMAgent(pack, llm, retries=retries)
