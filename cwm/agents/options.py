"""Read the options of an agent's spec, and refuse those that its kind does not have."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from cwm.errors import InputError, unknown

Options = TypeVar("Options", bound=BaseModel)

POSITIONAL = ""  # the key of the part that has no `=`, as in `llm:openai/MODEL`
COMMON_OPTIONS = ("name", "pack")  # every kind has them, and `from_spec` never sees them


def read_options(kind: str, options: Mapping[str, str], model: type[Options]) -> Options:
    """`options` as a `model`. A kind that takes a positional part removes it first."""
    known = [field.alias or name for name, field in model.model_fields.items()]
    for key, value in options.items():
        if key == POSITIONAL and key not in known:
            example = next(iter(known), "name")
            raise InputError(
                f"Agent {kind!r} takes options as KEY=VALUE, such as {kind}:{example}=...,"
                f" not {value[:80]!r}."
            )
        if key not in known:
            raise unknown(f"{kind} option", key, filter(None, [*known, *COMMON_OPTIONS]))
    try:
        return model.model_validate(options)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ").rstrip(".")
        if not first["loc"]:
            raise InputError(f"Agent {kind!r}: {problem}.") from error
        key = str(first["loc"][0])
        given = f", not {options[key][:80]!r}" if key in options else ""
        raise InputError(f"Agent {kind!r}, option {key!r}: {problem}{given}.") from error
