"""The options that follow a model's name, and the key."""

import os
import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from cwm.errors import InputError
from cwm.llm.prices import PRICE

NO_KEY = "no-key-needed"


class ServiceOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    url: str | None = None
    key_env: str | None = None  # the variable that holds the key
    api: Literal["chat", "responses"] | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    effort: str | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    timeout: float = Field(default=1800.0, gt=0, le=86_400)  # seconds of silence
    wait: float = Field(default=600.0, ge=0, le=86_400)  # seconds, for a failure to pass
    attempts: int | None = Field(default=None, ge=1, le=20)
    pictures: bool = True
    price: str | None = Field(default=None, pattern=PRICE)


def key_variable(provider: str, named: str | None = None) -> str:
    # So that a key is not pasted here, and someone's tournament file cannot send just any secret.
    if named is not None and not re.fullmatch(r"[A-Z][A-Z0-9_]{0,60}_API_KEY", named):
        raise InputError(
            "key_env is the name of a variable that ends in _API_KEY, such as OPENROUTER_API_KEY."
            " The key itself goes in that variable."
        )
    return named or f"{provider.upper()}_API_KEY"


def read_key(variable: str, *, required: bool) -> str:
    key = os.environ.get(variable, "").strip()
    if required and not key:
        raise InputError(
            f"The key is missing: set {variable}. With no key, name a local server with"
            " PROVIDER/MODEL,url=URL, or use exchange/DIR."
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
    return key or NO_KEY
