"""`cwm new` and `cwm repair`."""

import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import pytest

from cwm.game.store import load_pack
from support import PACKS
from support.cli import run_cwm
from support.synthesis import Replier, edited, fenced, source

RULES, TRUTH = PACKS / "nim/rules.md", PACKS / "nim/model.py"
NIM = source("nim")
PLAIN = ("--faster", 0, "--values", 0)


@pytest.fixture
def answers(monkeypatch):
    def script(**replies):
        llm = Replier(**replies)
        for command in ("new", "repair", "extend"):
            monkeypatch.setattr(f"cwm.cli.{command}.open_llm", lambda *_, **__: llm)
        return llm

    return script


@pytest.fixture(autouse=True)
def short_final_test(monkeypatch):
    from cwm.cli import new

    monkeypatch.setattr(new, "make_pack", partial(shortened, new.make_pack))


def shortened(make_pack, given, order, *more):
    return make_pack(given, replace(order, choices=replace(order.choices, transitions=200)), *more)


def test_rules_from_standard_input_become_a_game_that_is_playable_by_name(answers):
    unsure = edited(
        NIM,
        '    return state["turn"] if',
        '    # Unclear: Who \x1b[31mstarts?\n    # Reading: [red]0\n    return state["turn"] if',
    )
    answers(model=[unsure])
    result = run_cwm("new", "-", *PLAIN, input=RULES.read_text().encode("utf-16"))
    assert result.exit_code == 0 and result.stdout.endswith("  cwm play nim\n")
    assert "Who \\x1b[31mstarts?" in result.stdout and "Reading chosen: [red]0" in result.stdout
    assert "Python tier" in result.stdout and "Not verified" in result.stdout
    assert "/30 calls, 440 tokens]" in result.stderr
    assert load_pack("nim").rules == RULES.read_text()


def test_a_model_that_falls_short_gives_status_1_and_json(answers, tmp_path):
    answers(model=[edited(NIM, "(1, 2, 3)", "(1, 2)")])
    result = run_cwm(
        "new", RULES, "--referee", TRUTH, "--out", tmp_path, "--max-calls", 1, "--json"
    )
    assert result.exit_code == 1 and "higher --max-calls" in result.stderr
    assert (result.json["ok"], result.json["calls"], result.json["tier"]) == (False, 1, "python")
    assert result.json["accuracy"]["transition"] < 1


def test_no_model_at_all_gives_status_1_and_json(answers, tmp_path):
    answers()
    result = run_cwm("new", RULES, "--referee", TRUTH, "--out", tmp_path, "--json")
    assert result.exit_code == 1 and "wrote no model" in result.stderr
    assert (result.json["ok"], result.json["calls"]) == (False, 3)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["new", "missing.md"], "Cannot read missing.md"),
        (["new", RULES], "exchange/DIR"),
        (["new", RULES, "--llm", "exchange/x", "--max-calls", 0], "--max-calls must be from 1"),
        (["new", RULES, "--llm", "exchange/x", "--closed-deck"], "add --referee or --records"),
        (["new", RULES, "--llm", "exchange/x", "--name", "../up"], "cannot be a folder's"),
        (["new", RULES, "--llm", "exchange/x", "--out", RULES], "is a file"),
        (
            ["new", RULES, "--llm", "exchange/x", "--referee", TRUTH, "--closed-deck"],
            "hides nothing",
        ),
        (["repair", "no_such_game"], "Unknown game"),
        (["repair", PACKS / "nim", "--llm", "exchange/x", "--problem", " "], "--problem takes"),
    ],
)
def test_bad_input_gives_status_2_and_the_cause(args, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run_cwm(*args)
    assert result.exit_code == 2 and cause in result.stderr
    assert not list(tmp_path.glob("**/*.prompt.md"))


def wait_for(folder, pattern):
    deadline = time.monotonic() + 60
    while not (found := sorted(folder.glob(pattern))):
        assert time.monotonic() < deadline, f"{pattern} never came"
        time.sleep(0.05)
    return found[0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_a_stopped_run_resumes_without_paying_again(answers, tmp_path, stop):
    exchange, out = tmp_path / "exchange", tmp_path / "out"
    main = "import sys; from cwm.cli.app import main; sys.exit(main())"
    command = ["new", RULES, "--llm", f"exchange/{exchange}", "--out", out, *PLAIN]
    with subprocess.Popen(
        [sys.executable, "-c", main, *map(str, command)], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            paid = {"rules": [{"rule": "Take stones."}], "notation": "Paid for once."}
            for kind in ("reading", "notation"):
                prompt = wait_for(exchange, f"*-{kind}.prompt.md")
                prompt.with_name(prompt.name.replace("prompt", "reply")).write_text(fenced(paid))
            for kind in ("model", "second", "scenarios"):
                wait_for(exchange, f"*-{kind}.prompt.md")
            assert "Another run" in run_cwm(*command).stderr
            process.send_signal(stop)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert "Traceback" not in errors
    if stop == signal.SIGINT:
        assert process.returncode == 130 and "the same command goes on" in errors

    llm = answers(model=[NIM])
    llm.name = "exchange"
    assert run_cwm(*command).exit_code == 0
    assert not llm.prompts.keys() & {"reading", "notation"}
    assert "Paid for once." in load_pack(out).rules
