"""Calls whose reply is data, not code."""

from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from cwm.llm.client import BudgetError, Message, NoCodeError, Picture, UnfinishedReplyError
from cwm.llm.replies import extract_json
from cwm.llm.templates import render
from cwm.synthesis.run import Run

TRIES = 2
UNUSABLE = "the LLM gave no usable reply"

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class NoAnswer:
    reason: str


def ask_for(
    run: Run,
    shape: type[Answer],
    kind: str,
    prompt: str,
    key: str,
    pictures: tuple[Picture, ...] = (),
) -> Answer | NoAnswer:
    """The reply to `prompt`, read as a `shape`. A rerun finds it by `key`."""
    asked = prompt
    for _ in range(TRIES):
        try:
            reply = run.transcript.ask(kind, [Message("user", asked, pictures)], key=key)
            return shape.model_validate(extract_json(reply))
        except BudgetError:
            return NoAnswer(run.spent)
        except (NoCodeError, UnfinishedReplyError) as error:
            problem = str(error)
        except ValidationError as error:
            mistake = error.errors()[0]
            place = ".".join(map(str, mistake["loc"])) or "the top"
            problem = f"The reply's JSON is wrong at {place[:100]}: {mistake['msg']}."
        run.say(f"{kind}: {problem}")
        asked = f"{prompt}\n{render('again', problem=problem)}"
    return NoAnswer(UNUSABLE)
