"""Agents by name: `random`, `cwm:sims=1000,name=deep`, `py:module:Class`."""

import importlib
from dataclasses import dataclass

from cwm.agents.options import COMMON_OPTIONS, POSITIONAL
from cwm.agents.protocol import Agent
from cwm.errors import InputError, unknown
from cwm.game.pack import Pack
from cwm.game.store import load_pack

HUMAN = "human"
# Each of these modules has `from_spec(pack, options)`.
MODULES = {
    "random": "cwm.agents.uniform",
    "cwm": "cwm.agents.search",
    "openspiel": "cwm.agents.openspiel.agent",
    "llm": "cwm.agents.llm",
    "py": "cwm.agents.python",
}
LLM_PROVIDERS = ("anthropic", "openai", "exchange")
MAX_SPEC_LENGTH = 2000


@dataclass(frozen=True)
class AgentSpec:
    text: str
    kind: str
    options: dict[str, str]  # the kind's own
    name: str  # what reports call it: `name=`, else the text
    pack: str | None  # `pack=`: the model to play with, if not the game's own


def parse_spec(text: str) -> AgentSpec:
    text = text.strip()
    if len(text) > MAX_SPEC_LENGTH or not text.isprintable():
        raise InputError(
            f"An agent is one line of at most {MAX_SPEC_LENGTH:,} printable characters,"
            f" not {text[:80]!r}."
        )
    kind, _, rest = text.partition(":")
    if kind != HUMAN and kind not in MODULES:
        start = kind.partition(",")[0]
        if start in MODULES:
            raise InputError(f"Options follow a colon: write {text.replace(',', ':', 1)!r}.")
        if kind.partition("/")[0] in LLM_PROVIDERS:
            raise InputError(
                f"An LLM plays with the prefix llm:, so write {'llm:' + text.split(',')[0][:80]!r}."
            )
        raise unknown("agent", kind, [HUMAN, *MODULES])
    options: dict[str, str] = {}
    for index, part in enumerate(rest.split(",") if rest else []):
        key, equals, value = (piece.strip() for piece in part.partition("="))
        if index == 0 and key and not equals:
            key, value = POSITIONAL, key
        elif not (key and value):
            raise InputError(f"Agent {text[:80]!r}: write each option as KEY=VALUE, not {part!r}.")
        if key in options:
            raise InputError(f"Agent {text[:80]!r} sets {key!r} twice.")
        options[key] = value
    own = {key: value for key, value in options.items() if key not in COMMON_OPTIONS}
    return AgentSpec(text, kind, own, options.get("name", text), options.get("pack"))


def pack_for(spec: AgentSpec, game: Pack) -> Pack:
    """The pack that the agent thinks with when it plays `game`."""
    if spec.pack is None:
        return game
    pack = load_pack(spec.pack)
    pack = pack.with_options(game.changed | pack.changed)
    if (pack.players, pack.information) != (game.players, game.information):
        raise InputError(
            f"Agent {spec.name!r} cannot play {game.label} ({game.players} players,"
            f" {game.information} information) with a pack for {pack.players} players and"
            f" {pack.information} information."
        )
    return pack


def build_agent(spec: AgentSpec, pack: Pack) -> Agent:
    """The agent for `spec`, given the pack that `pack_for` chose."""
    if spec.kind == HUMAN:
        raise InputError("People play through `cwm play`; for two of them, add `--vs human`.")
    agent: Agent = importlib.import_module(MODULES[spec.kind]).from_spec(pack, dict(spec.options))
    return agent


def make_agent(spec: str | AgentSpec, pack: Pack) -> Agent:
    """A new agent for the game `pack`. Release it with `close_agent`."""
    spec = parse_spec(spec) if isinstance(spec, str) else spec
    return build_agent(spec, pack_for(spec, pack))


def prepare_agent(agent: Agent) -> None:
    if prepare := getattr(agent, "prepare", None):
        prepare()


def close_agent(agent: Agent) -> None:
    if close := getattr(agent, "close", None):
        close()
