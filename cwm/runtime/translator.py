"""A mapping between two notations, running in a confined worker. prompts/mapping.md.j2 has its
contract."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from cwm.errors import ModelError
from cwm.game.code import Aid, Code, Part
from cwm.game.pack import Pack
from cwm.runtime.program import GARBLED, Program
from cwm.worker.calls.mapping import Constants, Consult, Side

Role = Literal["referee", "model"]

_REQUIRED = ["referee_move", "model_move", "referee_result", "model_result"]
# What each answer may be, besides None.
_TYPES: dict[str, Any] = {
    "a string": str,
    "a list of strings": list[str],
    "a list of integers": list[int],
    "a list of numbers": list[FiniteFloat],
    '"model" or "referee"': Role,
}


class MappingError(ModelError):
    """The mapping's own fault, and no difference between the games."""


class Translator:
    """What names a move or reads a result is shown one side only, and no list of legal moves."""

    def __init__(self, pack: Pack, source: str) -> None:
        code = Code({Part.MODEL: pack.model, Aid.MAPPING: source}, pack.options)
        self._program = Program(code, [Consult])

    def declarations(self) -> tuple[Role | None, list[str]]:
        """The side whose game goes on after the other's end, and what cannot be compared."""
        longer, left_out = self._ask(Constants(["LONGER", "NOT_COMPARED"], _REQUIRED), 2)
        return (
            _checked(longer, '"model" or "referee"', "LONGER must be"),
            _checked(left_out, "a list of strings", "NOT_COMPARED must be") or [],
        )

    def names(self, role: Role, side: Side, moves: Sequence[list[str]]) -> list[str | None]:
        return self._each(f"{role}_move", "a string", {role: side}, [[steps] for steps in moves])

    def result(self, role: Role, side: Side) -> list[float] | None:
        result: list[float] | None = self._one(f"{role}_result", "a list of numbers", {role: side})
        return result

    def follows(self, role: Role, sides: dict[Role, Side]) -> list[str] | None:
        allowed: list[str] | None = self._one(f"{role}_follows", "a list of strings", sides)
        return allowed

    def seats(self, sides: dict[Role, Side]) -> list[int]:
        plain = list(range(len(sides["model"].returns)))
        seats: list[int] = self._one("seats", "a list of integers", sides) or plain
        if sorted(seats) != plain:
            raise MappingError(f"seats must list each of {plain} once, but returned {seats[:50]}")
        return seats

    def preferred(self, sides: dict[Role, Side], names: list[str]) -> list[str]:
        return self._one("prefer", "a list of strings", sides, names) or []

    def explanation(self, sides: dict[Role, Side], aspect: str, names: list[str]) -> str | None:
        return self._one("explain", "a string", sides, aspect, names) or None

    def close(self) -> None:
        self._program.close()

    def _one(self, function: str, kind: str, sides: dict[Role, Side], *arguments: Any) -> Any:
        return self._each(function, kind, sides, [list(arguments)])[0]

    def _each(
        self, function: str, kind: str, sides: dict[Role, Side], cases: list[list[Any]]
    ) -> list[Any]:
        call = Consult(function, sides.get("referee"), sides.get("model"), cases)
        values = self._ask(call, len(cases))
        return [_checked(value, kind, f"{function} must return") for value in values]

    def _ask(self, call: Constants | Consult, count: int) -> list[Any]:
        try:
            values = self._program.ask(call)
        except ModelError as error:
            raise MappingError(str(error)) from error
        if len(values) != count:
            raise MappingError(GARBLED)
        return values


def _checked(value: Any, kind: str, demand: str) -> Any:
    try:
        return None if value is None else _adapter(kind).validate_python(value)
    except ValidationError as error:
        raise MappingError(f"{demand} {kind} or None, not {repr(value)[:300]}") from error


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(_TYPES[kind])
