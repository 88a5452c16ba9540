"""What a user can choose about a synthesis."""

from dataclasses import dataclass

from cwm.errors import InputError
from cwm.llm.prices import check_max_cost

LIMITS = {"max_calls": (1, 10_000), "samples": (1, 16), "faster": (0, 20), "values": (0, 16)}


@dataclass(frozen=True, kw_only=True)
class Choices:
    max_calls: int = 30  # LLM calls in all, replayed ones included
    max_cost: float | None = None  # in US dollars, likewise
    samples: int = 1  # models written side by side
    faster: int = 1  # rounds of asking for a faster kernel
    values: int = 3  # value functions to try
    value_seconds: float = 100.0  # the length of their tournament
    training_follows: bool = False  # so a pack with features needs no value function
    board: bool = True  # give a new pack a board for the browser
    transitions: int = 10_000  # in the test that gives the reported accuracy
    closed_deck: bool = False
    conversation: bool = False  # repair in one growing chat, not in a tree of fresh prompts
    guess: bool = False  # go on with made-up data where the files lack some
    seed: int = 0

    def __post_init__(self) -> None:
        check_max_cost(self.max_cost)
        for name, (lowest, highest) in LIMITS.items():
            if not lowest <= (value := getattr(self, name)) <= highest:
                flag = "--" + name.replace("_", "-")
                raise InputError(f"{flag} must be from {lowest} to {highest:,}, not {value}.")
