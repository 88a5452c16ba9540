"""Agents that misbehave on cue, entered as py:support.bots:NAME."""

import contextlib
import itertools
import os
import sys
import time
from pathlib import Path

from cwm import Decision, VoidGameError


class First:
    def act(self, turn):
        return turn.legal_actions[0]


class Failing:
    """Fails at its first move in seat 0, and plays properly from any other seat."""

    def __init__(self, how):
        self.how = how

    def act(self, turn):
        if turn.player != 0:
            return turn.legal_actions[0]
        match self.how:
            case "raise":
                raise ValueError("\x1b[31m<script>[bold]oops")
            case "exit":
                sys.exit(3)
            case "die":
                os._exit(9)
            case "hang":
                time.sleep(1000)
            case "illegal":
                return "no such move"


class Chatty:
    def __init__(self, game, tokens="0"):
        self.game, self.tokens = game, int(tokens)

    def act(self, turn):
        print("thinking about", self.game.name)  # noqa: T201
        return Decision(turn.legal_actions[0], tokens=self.tokens, mismatch="surprised")


class SlowToStart(First):
    def prepare(self):
        time.sleep(1.5)


class Flaky(First):
    """Its provider is down for as many moves as the file `outages` says."""

    def __init__(self, outages):
        self.outages = Path(outages)

    def act(self, turn):
        if left := int(self.outages.read_text()):
            self.outages.write_text(str(left - 1))
            raise VoidGameError("The provider is down.")
        return super().act(turn)


class Gated(First):
    """At its 20th move, takes a ticket from the folder `gate` if there is one, and hangs."""

    def __init__(self, gate):
        self.gate, self.moves = Path(gate), 0

    def act(self, turn):
        self.moves += 1
        for ticket in self.gate.glob("ticket-*") if self.moves == 20 else []:
            with contextlib.suppress(FileNotFoundError):
                ticket.rename(self.gate / f"stuck-{os.getpid()}")
                sum(itertools.repeat(0))  # for ever, without releasing the interpreter
        return super().act(turn)
