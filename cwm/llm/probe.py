"""One small call that shows what works: the key, the model, streaming and pictures."""

import io
import time

from pydantic import BaseModel

from cwm.errors import InputError
from cwm.game.bill import Bill
from cwm.llm.client import (
    LLMError,
    Message,
    Picture,
    PicturesRefusedError,
    Reply,
    SetupError,
    UnfinishedReplyError,
)
from cwm.llm.providers import open_llm
from cwm.llm.replies import without_reasoning
from cwm.llm.service import Service

DEFAULTS = "attempts=1,max_tokens=2048,timeout=120"
COLOUR = "green"


class Probe(BaseModel):
    """None stands for what the call could not show."""

    llm: str
    ok: bool = False
    key: bool | None = None
    model: bool | None = None
    streaming: bool | None = None
    pictures: bool | None = None
    problem: str | None = None
    pictures_problem: str | None = None
    seconds: float | None = None
    bill: Bill | None = None


def probe(spec: str, url: str | None = None) -> Probe:
    if spec.strip().startswith("exchange"):
        raise InputError("An exchange is a folder of files, with no service to try.")
    model, *options = spec.split(",")
    llm = open_llm(",".join([model, DEFAULTS, *options]), url=url)
    assert isinstance(llm, Service)
    found, start = Probe(llm=llm.name), time.monotonic()
    try:
        reply = _look(llm, found) or _ask(llm, Message("user", "Say OK."))
    except LLMError as error:
        found.problem = str(error)
        if isinstance(error, SetupError) and error.about:
            setattr(found, error.about, False)
        return found
    found.ok = found.key = found.model = True
    found.streaming, found.bill = llm.streamed, reply.bill
    found.seconds = round(time.monotonic() - start, 1)
    return found


def _look(llm: Service, found: Probe) -> Reply | None:
    """Some servers take a picture and drop it, so the model has to say what it shows."""
    from PIL import Image

    if not llm.sees_pictures:
        return None
    Image.new("RGB", (64, 64), COLOUR).save(data := io.BytesIO(), "PNG")
    picture = Picture("square.png", data.getvalue(), "image/png")
    question = "What colour is this picture? Answer in one word."
    try:
        reply = _ask(llm, Message("user", question, (picture,)))
    except PicturesRefusedError as error:
        found.pictures, found.pictures_problem = False, str(error)
        return None
    answer = " ".join(without_reasoning(reply.text).split())
    found.pictures = COLOUR in answer.lower()
    if not found.pictures:
        found.pictures_problem = f"Asked the colour of a {COLOUR} square, it said {answer[:80]!r}."
    return reply


def _ask(llm: Service, message: Message) -> Reply:
    try:
        return llm.complete([message], kind="probe")
    except UnfinishedReplyError as error:
        return error.reply
