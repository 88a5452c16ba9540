"""What some LLM calls came to, in tokens and in money."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Bill(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0  # those of the input that the provider read from its cache
    output_tokens: int = 0
    reasoning_tokens: int = 0  # those of the output that were spent on reasoning
    cost: float | None = None  # in US dollars; None unless every call's price is known

    def __add__(self, other: Self) -> Self:
        if not (self.calls and other.calls):
            return other if other.calls else self
        counts = {key: value + getattr(other, key) for key, value in self if key != "cost"}
        cost = None if self.cost is None or other.cost is None else round(self.cost + other.cost, 9)
        return type(self)(**counts, cost=cost)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens
