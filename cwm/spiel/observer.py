"""What OpenSpiel's kinds of observer are shown: public, private or both, with recall or not."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple, Self

import pyspiel

from cwm.errors import CwmError, InputError
from cwm.game.contract import Observation
from cwm.spiel.lines import Line, actions_of

_Private = pyspiel.PrivateInfoType


class Kind(NamedTuple):
    recall: bool = False
    public: bool = True
    own: bool = True  # the player's private information
    everyone: bool = False  # that of all players

    @classmethod
    def of(cls, kind: Any, params: Any) -> Self:
        if isinstance(kind, dict):  # C++ leaves the kind out for the default observer
            kind, params = None, kind
        if params:
            raise InputError(f"The observers of this game take no parameters, but got {params}.")
        if kind is None:
            return cls()
        own, everyone = (
            kind.private_info == x for x in (_Private.SINGLE_PLAYER, _Private.ALL_PLAYERS)
        )
        return cls(kind.perfect_recall, kind.public_info, own, everyone)

    @property
    def is_a_view(self) -> bool:
        """It sees just what one player does."""
        return self.public and self.own


class Observer:
    """Strings only. `public_keys` are those that every seat's observation always has alike."""

    tensor: Any = None

    def __init__(self, kind: Kind, *, perfect: bool, public_keys: Collection[str] = ()) -> None:
        self._kind, self._perfect, self._public_keys = kind, perfect, public_keys
        self.dict: dict[str, Any] = {}

    def set_from(self, state: Any, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: Any, player: int) -> str:
        kind, line = self._kind, state.line
        if self._perfect and not kind.public:
            return ""
        if self._perfect and kind.recall:
            return json.dumps(actions_of(line))
        if self._perfect:
            return _text(line.observations()[player if kind.own else 0])
        if not kind.recall:
            return self._seen(line.observations(), player)
        return self._recalled(line, player)

    def _recalled(self, last: Line, player: int) -> str:
        """Each step's part is kept with its line."""
        key, parts = (self._kind, player), []
        lines = [last]
        while parent := lines[-1].parent:
            lines.append(parent)
        unread = sum(key not in (line.texts or ()) for line in lines)
        for line in lines:
            if line.texts is None:
                line.texts = {}
            if key not in line.texts:
                unread -= 1
                line.texts[key] = self._step(line, line.observations(unread), player)
            parts.append(line.texts[key])
        parts.append(f"player {player}" if self._kind.own else "")
        return "\n".join(reversed(parts))

    def _step(self, line: Line, observations: list[Observation], player: int) -> str:
        """The action that led here, what is seen, and the moves to choose from, where known."""
        kind = self._kind
        seats = range(len(observations)) if kind.everyone else [player] * kind.own
        text = self._seen(observations, player)
        if line.parent and line.parent.player in seats:
            text = f"{line.action}\n{text}"
        return f"{text} {json.dumps(line.legal)}" if line.player in seats else text

    def _seen(self, observations: list[Observation], player: int) -> str:
        kind = self._kind
        if kind.is_a_view:
            return _text(observations[player])
        public = self._public(observations) if kind.public else {}
        private = [
            {key: value for key, value in seen.items() if key not in self._public_keys}
            for seen in observations
        ]
        if kind.everyone:
            return _text([public | seen for seen in private])
        return _text(private[player] if kind.own else public)

    def _public(self, observations: list[Observation]) -> Observation:
        first, *others = (
            {k: seen[k] for k in self._public_keys if k in seen} for seen in observations
        )
        if any(other != first for other in others):
            raise CwmError(
                "A part of the observations that random play showed to be public differs between"
                " the players here, so this game has no public observer."
            )
        return first


def _text(value: object) -> str:
    return json.dumps(value, sort_keys=True)
