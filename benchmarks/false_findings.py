"""How often `cwm analyze` finds fault with a fair game: `python benchmarks/false_findings.py`.

Each turn, chance prices four cards alike and the mover takes one. No seat or card is favoured and
skill pays, so every finding is false.
"""

import tempfile
from pathlib import Path

import typer

from cwm.analysis import run
from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.settings import Settings

MODEL = """
CARDS = ["take amber", "take jade", "take onyx", "take opal"]
DEALS = [a + b for a in "0123" for b in "123"]  # the card that is worth anything, and how much
TURNS = 6
def get_initial_state(): return {"turn": 0, "deal": None, "lead": 0}
def get_current_player(s): return -4 if s["turn"] == TURNS else s["turn"] % 2 if s["deal"] else -1
def get_legal_actions(s): return [] if s["turn"] == TURNS else CARDS if s["deal"] else DEALS
def apply_action(s, action):
    if not s["deal"]:
        return {**s, "deal": action}
    worth = int(s["deal"][1]) * (CARDS[int(s["deal"][0])] == action)
    return {"turn": s["turn"] + 1, "deal": None, "lead": s["lead"] + worth * (-1) ** s["turn"]}
def get_observations(s): return [dict(s), dict(s)]
def get_rewards(s):
    result = ((s["lead"] > 0) - (s["lead"] < 0)) * (s["turn"] == TURNS)
    return [result, -result]
"""
GEMS = Pack(
    Settings(format=1, name="gems", players=2, information="perfect"),
    rules="# gems\n",
    parts={Part.MODEL: MODEL},
)


def main(seeds: int = 20, games: int = run.DEFAULT_GAMES, sims: int = 32, jobs: int = 1) -> None:
    false = 0
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as folder:
            request = run.Request(
                folder=Path(folder), games=games, simulations=sims, seed=seed, jobs=jobs
            )
            analysis = run.analyze([GEMS], request)[0].analysis
        false += len(analysis.findings)
        typer.echo(f"Seed {seed}, {analysis.games} games: {[f.text for f in analysis.findings]}")
    typer.echo(f"{false} false findings in {seeds} seeds")


if __name__ == "__main__":
    typer.run(main)
