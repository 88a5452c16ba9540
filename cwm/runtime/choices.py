"""What a worker says of a state, checked. Answers to short steps repeat, so they are kept."""

from typing import Any

from cwm.errors import ModelError
from cwm.game.contract import CHANCE, TERMINAL
from cwm.game.limits import MAX_ACTION_LENGTH, MAX_LEGAL_ACTIONS
from cwm.game.position import checked_position
from cwm.runtime.node import Choice
from cwm.worker.calls.stepping import LONGEST_KEPT_ANSWER, Facts
from cwm_sandbox import wire

KEPT_ANSWERS = 4096


def checked_choice(facts: Facts, players: int) -> Choice:
    player, legal, odds, rewards = facts
    position = checked_position(player, legal, odds, [{}] * players, rewards)
    if not (position.terminal or position.legal_actions):
        raise ModelError(f"Dead end: player {player} is to move but has no legal action")
    return Choice(
        player,
        [] if position.terminal else position.legal_actions,
        position.chance_probabilities,
        position.rewards if any(position.rewards) else None,
    )


class ShortAnswers(dict[bytes, Choice | None]):
    """Indexed by an answer, gives its choice. None means to ask in full, which explains a fault."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._heads: dict[str, tuple[int, list[float], list[float] | None]] = {}

    def __missing__(self, line: bytes) -> Choice | None:
        try:
            head, *legal = line[:-1].decode().split("\t")
            player, shares, rewards = self._heads.get(head) or self._read(head, legal)
        except (ValueError, TypeError, OverflowError, ModelError):
            return None
        if (
            (player == TERMINAL) != (not legal)
            or (player == CHANCE and len(shares) != len(legal))
            or len(legal) > MAX_LEGAL_ACTIONS
            or (len(line) > MAX_ACTION_LENGTH and max(map(len, legal or [""])) > MAX_ACTION_LENGTH)
        ):
            return None
        legal.sort()
        odds = dict(zip(legal, shares, strict=True)) if player == CHANCE else None
        choice = Choice(player, legal, odds, rewards)
        _keep(self, line, choice)
        return choice

    def _read(self, head: str, legal: list[str]) -> tuple[int, list[float], list[float] | None]:
        player, shares, rewards = wire.decode(head.encode())
        odds = dict(zip(legal, shares, strict=True)) if player == CHANCE else None
        choice = checked_choice((player, legal, odds, rewards), self._players)
        read = choice.player, list(odds.values()) if odds else [], choice.rewards
        _keep(self._heads, head, read)
        return read


def _keep(kept: dict[Any, Any], text: str | bytes, meaning: object) -> None:
    if len(kept) >= KEPT_ANSWERS:
        kept.clear()
    if len(text) <= LONGEST_KEPT_ANSWER:
        kept[text] = meaning
