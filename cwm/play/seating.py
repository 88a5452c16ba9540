"""Who sits where in a game with people."""

from collections.abc import Sequence

from cwm.agents.specs import HUMAN, AgentSpec, parse_spec
from cwm.errors import InputError
from cwm.game.pack import Pack
from cwm.game.records import Record

DEFAULT_AGENT = "cwm:time=1"
# The other kinds run code or spend money, which a file must not be able to ask for.
_RESUMABLE_KINDS = (HUMAN, "cwm", "openspiel", "random")


def require_resumable(specs: Sequence[AgentSpec], how: str = "") -> None:
    """Refuse agents that only a person may ask for. `how` ends the advice."""
    for spec in specs:
        if spec.kind not in _RESUMABLE_KINDS:
            raise InputError(f"To go on against {spec.text!r}, name it again with --vs{how}.")


def seating(
    pack: Pack, vs: Sequence[str] = (), seat: int | None = None, saved: Record | None = None
) -> list[AgentSpec]:
    """A person in `seat` and `vs` in the others, once for all or once for each; else as `saved`."""
    before = saved.agents if saved and saved.agents and len(saved.agents) == pack.players else []
    if HUMAN in before and not vs and seat is None:
        specs = [parse_spec(text) for text in before]
        require_resumable(specs)
        return specs
    if seat is None:
        seat = before.index(HUMAN) if HUMAN in before else 0
    if not 0 <= seat < pack.players:
        choices = ", ".join(map(str, range(pack.players)))
        raise InputError(f"{pack.label} has no seat {seat}. Choose from: {choices}.")
    others = pack.players - 1
    if vs and not others:
        raise InputError(f"{pack.label} is a game for one: leave out --vs.")
    if len(vs) not in (0, 1, others):
        each = f", or {others} times" if others > 1 else ""
        raise InputError(f"{pack.label} has {pack.players} players: give --vs once{each}.")
    texts = vs if len(vs) == others else list(vs or [DEFAULT_AGENT]) * others
    return [parse_spec(text) for text in (*texts[:seat], HUMAN, *texts[seat:])]
