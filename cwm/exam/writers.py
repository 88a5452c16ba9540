"""The LLMs that sit an exam."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cwm.errors import InputError
from cwm.game.files import parse
from cwm.llm.client import LLM
from cwm.llm.options import ServiceOptions
from cwm.llm.providers import open_llm

MAX_NAME_LENGTH = 200
_NAME = re.compile(r",\s*name\s*=([^,]*)")
_PRICE = re.compile(r",\s*price=([^,]*)")
_INCIDENTAL = ("url", "key_env", "price", "timeout", "wait", "attempts")
_EXCHANGE = re.compile(r"(exchange/.+?)(,\s*pictures=[^/\\]*)?")


@dataclass(frozen=True)
class Writer:
    name: str  # on the leaderboard
    spec: str  # as stored: see `essence`
    open: Callable[[str], LLM]  # for the sitting of that name
    exchange: bool = False  # all its prompts may wait at once
    price: str | None = None  # `price=`, which also holds for the calls of earlier runs


def essence(spec: str) -> str:
    """Without the address, which may hold a secret, or the options that cannot change a reply."""
    model, *options = (part.strip() for part in spec.split(","))
    kept = (option for option in options if option.partition("=")[0].strip() not in _INCIDENTAL)
    return ",".join([model, *sorted(kept)])


def enter(llms: Sequence[str | LLM]) -> list[Writer]:
    writers = [_named(llm) if isinstance(llm, str) else _given(llm) for llm in llms]
    names = [writer.name for writer in writers]
    for name in names:
        if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
            raise InputError(
                f"An LLM's name is one line of 1 to {MAX_NAME_LENGTH} characters, not"
                f" {name[:80]!r}. Set it with the option name=NAME."
            )
        if names.count(name) > 1:
            raise InputError(f"Two LLMs are named {name!r}. Give one the option name=OTHER.")
    folders = [
        _NAME.sub("", llm).strip()
        for llm, writer in zip(llms, writers, strict=True)
        if isinstance(llm, str) and writer.exchange
    ]
    if len(set(folders)) < len(folders):
        raise InputError("Two LLMs share an exchange. Give each a folder of its own.")
    return writers


def _given(llm: LLM) -> Writer:
    return Writer(llm.name, llm.name, lambda sitting: llm)


def _named(text: str) -> Writer:
    spec = _NAME.sub("", text).strip()
    shown = spec if _EXCHANGE.fullmatch(spec) else essence(spec)
    name = named[1].strip() if (named := _NAME.search(text)) else shown
    if exchange := _EXCHANGE.fullmatch(spec):
        folder, options = exchange[1], exchange[2] or ""
        return Writer(
            name,
            f"exchange{options}",
            lambda sitting: open_llm(f"{folder}/{sitting}{options}"),
            exchange=True,
        )
    opened: list[LLM] = []

    def one_client(sitting: str) -> LLM:
        opened[:] = opened or [open_llm(spec)]
        return opened[0]

    given = {"price": price[1].strip()} if (price := _PRICE.search(spec)) else {}
    return Writer(name, shown, one_client, price=parse(ServiceOptions, given, shown).price)
