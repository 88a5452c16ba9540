"""Calls whose reply is data, not code."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from cwm.game.cache import digest
from cwm.llm.client import BudgetError, NoCodeError, UnfinishedReplyError
from cwm.llm.replies import extract_json
from cwm.llm.templates import render
from cwm.synthesis.run import Run

TRIES = 2

Answer = TypeVar("Answer", bound=BaseModel)


def ask_for(run: Run, shape: type[Answer], kind: str, **values: object) -> Answer | None:
    """The answer to the prompt `kind`, or None with the reason in the run's notes."""
    prompt = first_prompt = render(kind, **values)
    for _ in range(TRIES):
        try:
            reply = run.transcript.ask(kind, prompt, key=digest(values))
            return shape.model_validate(extract_json(reply))
        except BudgetError:
            run.notes[kind] = run.spent
            return None
        except (NoCodeError, UnfinishedReplyError) as error:
            problem = str(error)
        except ValidationError as error:
            mistake = error.errors()[0]
            place = ".".join(map(str, mistake["loc"])) or "the top"
            problem = f"The reply's JSON is wrong at {place[:100]}: {mistake['msg']}."
        run.say(f"{kind}: {problem}")
        run.notes[kind] = "the LLM gave no usable reply"
        prompt = f"{first_prompt}\n{render('again', problem=problem)}"
    return None
