import re
import statistics
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/api.md"


def test_the_examples_run_and_the_learner_beats_random_play(tmp_path, monkeypatch, capsys):
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_bot.py").write_text(next(code for code in examples if "class Bot" in code))
    names = {}
    for code in examples:
        exec(code, names)
        printed = capsys.readouterr().out.splitlines()
        assert set(re.findall(r"# prints: (.*)", code)) <= set(printed)
    assert [agent.forfeits for agent in names["board"].agents] == [0, 0]
    returns = names["returns"]
    assert statistics.mean(returns) > 4 * statistics.stdev(returns) / len(returns) ** 0.5
