"""What an LLM is asked, what it answers, and the ways in which a call fails."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from cwm.errors import CwmError, InputError
from cwm.game.bill import Bill


@dataclass(frozen=True)
class Picture:
    name: str  # a file's name, such as page-03.png, and unique in one call
    data: bytes = field(repr=False)
    media_type: str


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0  # those of the input that were read from the provider's cache
    cache_write_tokens: int = 0  # those that were written to it
    reasoning_tokens: int = 0  # those of the output
    reasoning: str = ""  # as much of it as the provider shows
    cost: float | None = None  # in US dollars

    @property
    def bill(self) -> Bill:
        return Bill.model_validate(vars(self) | {"calls": 1})

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class LLM(Protocol):
    """Something that answers prompts, from any number of threads at once.

    It is sent pictures only if it has an attribute `sees_pictures` that is true. It may also have
    `priced`, true if its replies carry a cost, and `room`, a text that changes with whatever
    decides where its replies are cut.
    """

    @property
    def name(self) -> str: ...

    def complete(self, messages: Sequence[Message], *, kind: str) -> Reply:
        """The next message of a conversation. `kind` is one word for what is asked for."""


def sees_pictures(llm: LLM) -> bool:
    return bool(getattr(llm, "sees_pictures", False))


class LLMError(CwmError):
    """A call gave no usable reply."""


class UnfinishedReplyError(LLMError):
    """The LLM answered, and the call was paid for, but the answer stops short."""

    problem: str

    def __init__(self, reply: Reply) -> None:
        super().__init__(self.problem)
        self.reply = reply


class CutReplyError(UnfinishedReplyError):
    problem = "The reply was cut short at the LLM's token limit."


class RefusalError(UnfinishedReplyError):
    problem = "The LLM refused to answer."


class NoCodeError(LLMError):
    """A whole reply lacks the code or the JSON that was asked for."""


class RateLimitError(LLMError):
    """The provider still asks us to slow down after all our waiting."""


class ProviderError(LLMError):
    """The provider is out of reach, or has failed."""


class SetupError(ProviderError, InputError):
    """The provider turns down the key, the model or the request, so asking again cannot help."""

    def __init__(self, message: str, about: Literal["key", "model"] | None = None) -> None:
        super().__init__(message)
        self.about = about


class PicturesRefusedError(LLMError):
    """The LLM cannot take these pictures. No call is spent, and the text alone may be accepted."""


class BudgetError(LLMError):
    """The run has made all the calls that it may."""


class CostLimitError(LLMError):
    """The run has cost all that it may. It stops where it is, to go on under a higher limit."""

    def __init__(self, message: str, bill: Bill) -> None:
        super().__init__(message)
        self.bill = bill


def pictures_in(messages: Sequence[Message]) -> list[Picture]:
    return [picture for message in messages for picture in message.pictures]


def flatten(messages: Sequence[Message]) -> str:
    """A conversation as one prompt that stands alone."""
    if len(messages) == 1:
        return messages[0].text
    speakers = {"user": "Message to you", "assistant": "Your reply"}
    parts = [f"# {speakers[message.role]}\n\n{message.text.strip()}" for message in messages]
    return "\n\n".join(["This is a conversation so far. Answer its last message.", *parts]) + "\n"
