"""An LLM that answers by the kind of call, for synthesis tests."""

import json
import threading
from collections import defaultdict

from cwm.llm.client import Reply, flatten
from cwm.synthesis.new import synthesize
from support import PACKS, small_pack

QUICK = {"transitions": 200, "faster": 0, "values": 0, "board": False}
RENDER = "\n\ndef render(observation):\n    return str(observation)\n"


def source(game, file="model.py"):
    """A file of a small pack, as an LLM would write it."""
    pack = small_pack(game)
    text = pack.files[file]
    if file == "model.py":
        text = f'INFORMATION = "{pack.information}"\n{text}'
        text += "" if "def render" in text else RENDER
    return text


def edited(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


class Replier:
    """Gives each kind's answers in order. Text is sent as code, and a dict as JSON."""

    name = "scripted"

    def __init__(self, **answers):
        self.answers = {kind: list(items) for kind, items in answers.items()}
        self.prompts = defaultdict(list)
        self._lock = threading.Lock()

    def complete(self, messages, *, kind):
        prompt = flatten(messages)
        with self._lock:
            self.prompts[kind].append(prompt)
            answer = self.answers[kind].pop(0) if self.answers.get(kind) else None
        if callable(answer):
            answer = answer(prompt)
        if isinstance(answer, BaseException):
            raise answer
        return Reply(fenced(answer), 100, 10)


def fenced(answer):
    if answer is None:
        return "I would rather not."
    if isinstance(answer, dict):
        return f"```json\n{json.dumps(answer)}\n```"
    return f"Here it is.\n\n```python\n{answer}```\n"


def make(game, llm, out, *, referee=True, **options):
    """Synthesize a small pack from its rules, with its own model as the referee."""
    folder = PACKS / game
    truth = str(folder / "model.py") if referee else None
    return synthesize(folder / "rules.md", llm=llm, out=out, referee=truth, **QUICK | options)


def shorten_checks(monkeypatch):
    """The small packs show their faults in far fewer games than a real one."""
    monkeypatch.setattr("cwm.validation.transitions.difference._GAMES", 8)
    monkeypatch.setattr("cwm.validation.transitions.difference._SHRINK_POSITIONS", 100)
    monkeypatch.setattr("cwm.validation.contract.properties._GAMES", 10)
    monkeypatch.setattr("cwm.validation.contract.shape._GAMES", 10)
    monkeypatch.setattr("cwm.validation.games.planner._SEARCHES", 20)
    monkeypatch.setattr("cwm.validation.inference.spread._DRAWS", (200, 500))
    monkeypatch.setattr("cwm.synthesis.model.own_play.OWN_GAMES", 3)
    monkeypatch.setattr("cwm.validation.board.check._SIGHTS", (30, 10))
    monkeypatch.setattr("cwm.validation.inference.check._POINTS", 12)
    monkeypatch.setattr("cwm.validation.inference.spread._POINTS", 2)
    monkeypatch.setattr("cwm.synthesis.parts.kernel.SPEED_SECONDS", 0.02)
