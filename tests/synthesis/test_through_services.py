"""`cwm new` through each SDK, on a bad day."""

import json
from functools import partial

import pytest
from PIL import Image

from cwm.synthesis.choices import Choices
from support import PACKS
from support.cli import run_cwm
from support.llm import THOUGHT, Answer, LLMServer
from support.synthesis import fenced, source

KEY = "dummy-key-for-the-tests-only"
READING = fenced({"rules": [{"rule": "Take stones."}], "from_pictures": "The stones are grey."})


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_pictures_an_outage_a_cut_stream_and_a_limit_on_cost(
    provider, tmp_path, monkeypatch, quick_waits
):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    shortened = partial(Choices, transitions=100)
    shortened.values = Choices.values
    monkeypatch.setattr("cwm.cli.new.Choices", shortened)
    Image.new("RGB", (64, 64), "grey").save(picture := tmp_path / "stones.png")
    outage = [Answer(f"Busy, {KEY}", status=status) for status in (429, 529, 503)]
    model, pack = fenced(source("nim")), tmp_path / "pack"
    broken = [Answer(model[:200], "dropped"), Answer(model[:200], "error")]
    with LLMServer(*outage, Answer(READING), *broken, Answer(model)) as server:
        command = ["new", PACKS / "nim/rules.md", picture, "--referee", PACKS / "nim/model.py"]
        command += ["--llm", server.llm(provider) + ",price=0/100000", "--out", pack]
        stopped = run_cwm(*command, "--max-calls", 2, "--max-cost", 0.5)
        result = run_cwm(*command, "--max-calls", 2, "--max-cost", 5)
    assert stopped.exit_code == 1 and "$0.70. The same command with a higher" in stopped.stderr
    assert stopped.stderr.count("Busy, [key]. Waiting") == 3
    assert "base64" in json.dumps(server.bodies[3]) and len(server.requests) == 7
    assert result.exit_code == 0 and "model.py: passes" in result.stderr
    assert "22 in (12 cached), 14 out (8 reasoning)\n  Cost        $1.40" in result.stdout
    assert "The stones are grey." in (pack / "rules.md").read_text()
    assert json.loads((pack / "synthesis.json").read_text())["cost"] == 1.4
    assert [path.read_text() for path in pack.rglob("*.reasoning.md")] == [THOUGHT] * 2
    assert not any(
        KEY.encode() in path.read_bytes() for path in pack.rglob("*.*") if path.is_file()
    )
