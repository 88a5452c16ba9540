"""Steps a second of random play through `cwm.to_openspiel`, beside OpenSpiel's own game.

    python benchmarks/openspiel_steps.py connect_four backgammon [--against OTHER_PYTHON]

`--against` adds the cwm that another interpreter has installed. The sides take turns, each in a
process of its own. Processor time includes the worker's. Run it with two idle cores.
Each side's first 1,000 steps or so are not counted.
"""

import argparse
import random
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass

import psutil
import pyspiel

import cwm

NATIVE = "openspiel:"
WARM_UP_STEPS = 1000  # by then a small game has fetched all its states


@dataclass
class Side:
    name: str
    process: "subprocess.Popen[str]"
    steps: int = 0
    seconds: float = 0.0
    processor_seconds: float = 0.0

    def play(self, seconds: float) -> tuple[int, float]:
        assert self.process.stdin and self.process.stdout
        print(seconds, file=self.process.stdin, flush=True)
        if not (line := self.process.stdout.readline()):
            sys.exit(f"{self.name} could not play the game.")
        steps, taken = line.split()
        return int(steps), float(taken)

    def warm_up(self) -> None:
        steps = 0
        while steps < WARM_UP_STEPS:
            steps += self.play(0.05)[0]

    def measure(self, seconds: float) -> None:
        before = self._processor_time()
        steps, taken = self.play(seconds)
        self.steps += steps
        self.seconds += taken
        self.processor_seconds += self._processor_time() - before

    def rates(self) -> tuple[float, float]:
        return self.steps / self.seconds, self.steps / self.processor_seconds

    def _processor_time(self) -> float:
        main = psutil.Process(self.process.pid)
        return float(sum(sum(p.cpu_times()[:4]) for p in [main, *main.children(recursive=True)]))


def serve(name: str) -> None:
    """For each line of input, play whole games for that many seconds."""
    native = name.startswith(NATIVE)
    game = pyspiel.load_game(name.removeprefix(NATIVE)) if native else cwm.to_openspiel(name)
    rng = random.Random(1)
    for line in sys.stdin:
        steps, began = 0, time.perf_counter()
        while time.perf_counter() < began + float(line):
            state = game.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node():
                    outcomes, odds = zip(*state.chance_outcomes(), strict=True)
                    state.apply_action(rng.choices(outcomes, odds)[0])
                else:
                    state.apply_action(rng.choice(state.legal_actions()))
                steps += 1
        sys.stdout.write(f"{steps} {time.perf_counter() - began}\n")
        sys.stdout.flush()


def compare(game: str, against: str | None, seconds: float, rounds: int) -> None:
    plans = [("this cwm", sys.executable, game)]
    plans += [("other cwm", against, game)] if against else []
    plans += [("OpenSpiel", sys.executable, NATIVE + game)] * (game in pyspiel.registered_names())
    with ExitStack() as stack:
        sides = []
        for name, python, spec in plans:
            pipe, command = subprocess.PIPE, [python, __file__, "--serve", spec]
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            sides.append(Side(name, stack.enter_context(process)))
            sides[-1].warm_up()
        for _ in range(rounds):
            for side in sides:
                side.measure(seconds / rounds)
    ours = sides[0].rates()
    for side in sides:
        clock, processor = side.rates()
        ratios = f"  this cwm: {ours[0] / clock:.2f}× and {ours[1] / processor:.2f}×"
        sys.stdout.write(
            f"{game:16} {side.name:10} {clock:10,.0f} a second {processor:10,.0f} a processor"
            f" second{ratios * (side is not sides[0])}\n"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+")
    parser.add_argument("--against", metavar="PYTHON")
    parser.add_argument("--seconds", type=float, default=2.0, help="for each side and game")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    for game in given.games:
        if given.serve:
            serve(game)
        else:
            compare(game, given.against, given.seconds, given.rounds)


if __name__ == "__main__":
    main()
