"""How `stored` was made: with the Python of a checkout of c9e7b13, and its tests on the path.

    PYTHONPATH=OLD/tests OLD/.venv/bin/python produce.py

Later releases must open these files as they are, so never run this with any other.
"""

import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path

import script

import cwm
from support import PACKS
from support.cli import run_cwm
from support.synthesis import QUICK, Replier, edited, source

HERE = Path(__file__).parent.resolve()
STORED = HERE / "stored"
TOURNAMENTS = {
    "two_players": (["tic_tac_toe", "kuhn"], ["cwm:sims=10", "random"], 2),
    "three_players": (["race"], ["random:name=a", "random:name=b", "random:name=c"], 6),
}


def interrupt(_):
    raise KeyboardInterrupt


def packs():
    kernel = source("kuhn", "kernel.py")
    llm = Replier(model=[source("kuhn")], kernel=[kernel])
    rules, referee = PACKS / "kuhn" / "rules.md", str(PACKS / "kuhn" / "model.py")
    assert cwm.synthesize(rules, llm=llm, out="kuhn", referee=referee, **QUICK).ok
    shutil.rmtree("kuhn/transcript")
    shutil.copytree(PACKS / "dice_race", "race")


def games():
    run_cwm("match", "race", "random", "random", "random", "--games", 1, "--out", "race.jsonl")
    run_cwm("play", "tic_tac_toe", "--vs", "random", input="b2\nsave saved_game.jsonl\nquit\n")


def transcripts():
    """Each is stopped at the kernel, once a faulty model has been repaired."""
    good = source("nim")
    answers = {
        "refereed": {"model": [edited(good, "(1, 2, 3)", "(1, 2)"), good]},
        "rules_alone": {"model": [edited(good, "count <= state", "count < state"), good]},
    }
    answers["rules_alone"]["second"] = [good]
    shutil.copy(PACKS / "nim" / "rules.md", "nim.md")
    shutil.copy(PACKS / "nim" / "model.py", "nim_referee.py")
    for name, replies in answers.items():
        referee = "nim_referee.py" if name == "refereed" else None
        llm = Replier(**replies, kernel=[interrupt])
        with contextlib.suppress(KeyboardInterrupt):
            cwm.synthesize(Path("nim.md"), llm=llm, out=name, referee=referee, name="nim", **QUICK)


def tournaments():
    """Each is played to its end, to learn who sits where, and then again up to its middle."""
    seatings = {}
    for name, (game, agents, count) in TOURNAMENTS.items():
        arguments = {"game": game, "agents": agents, "games": count, "seed": 5}
        with tempfile.TemporaryDirectory() as whole:
            cwm.run_tournament(out=whole, **arguments)
            records = list(map(json.loads, Path(whole, "records.jsonl").read_text().splitlines()))
        log, half = Path(name, "records.jsonl"), len(records) // 2

        def stop(*_, log=log, half=half):
            if log.exists() and len(log.read_text().splitlines()) >= half:
                raise KeyboardInterrupt

        with contextlib.suppress(KeyboardInterrupt):
            cwm.run_tournament(out=name, on_progress=stop, **arguments)
        games = {record["id"]: [record["agents"], record["seed"]] for record in records}
        seatings[name] = {"arguments": arguments, "games": games}
    return seatings


def outputs():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        values, reports = script.main()
        shutil.copytree(STORED, folder, dirs_exist_ok=True)
        for name, words in json.loads((HERE / "commands.json").read_text()).items():
            reports[name] = run_cwm(*words, "--json").json
    return {"values": values, "keys": {name: sorted(script.keys(r)) for name, r in reports.items()}}


if __name__ == "__main__":
    STORED.mkdir()
    os.chdir(STORED)
    packs()
    games()
    transcripts()
    expected = {"tournaments": tournaments(), **outputs()}
    Path("expected.json").write_text(json.dumps(expected, indent=1) + "\n")
