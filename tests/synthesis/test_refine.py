import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import pytest

from cwm.errors import ModelError
from cwm.game.code import Part
from cwm.llm.client import CutReplyError, RateLimitError, Reply
from cwm.llm.transcript import Transcript
from cwm.synthesis.asking.refine import REPEATING, Candidate, Grade, Task, choose, refine
from cwm.synthesis.choices import Choices
from cwm.synthesis.run import Run, concurrently
from support.synthesis import Replier


def grade(code):
    """`x = N` scores N tenths."""
    tenths = int(code.split("=")[1])
    if tenths < 0:
        raise ModelError("it crashed")
    return Grade(tenths / 10, [] if tenths == 10 else [f"only {tenths} pass"])


@dataclass(frozen=True)
class Suite:
    judge: Callable

    def grade(self, code):
        return self.judge(code), self


def task(prompt="Write x.", judge=grade, **more):
    names = {"part": Part.MODEL, "kind": "model", "label": "x.py", "identity": "x"}
    return Task(prompt=prompt, suite=Suite(judge), **names, **more)


def run_with(llm, folder, **options):
    chosen = Choices(**options)
    return Run(Transcript(llm, folder, max_calls=chosen.max_calls), chosen)


def test_a_repair_prompt_holds_the_task_the_code_and_its_failure(tmp_path):
    llm = Replier(model=["x = -1\n", "x = 5\n", "x = 10\n"])
    assert refine(run_with(llm, tmp_path), task()).code == "x = 10\n"
    _, second, third = llm.prompts["model"]
    assert all(part in second for part in ("Write x.", "x = -1", "it crashed"))
    assert "only 5 pass" in third and "x = -1" not in third


def test_a_conversation_keeps_every_attempt(tmp_path):
    llm = Replier(model=["x = 5\n", "x = 2\n", "x = 10\n"])
    refine(run_with(llm, tmp_path, conversation=True), task())
    assert all(part in llm.prompts["model"][2] for part in ("x = 5", "only 5", "x = 2", "only 2"))


def test_the_best_is_kept_at_the_limit_and_a_higher_limit_pays_only_for_more(tmp_path):
    first = Replier(model=["x = 7\n", "x = 3\n"])
    assert refine(run_with(first, tmp_path, max_calls=2), task()).best.code == "x = 7\n"
    again = Replier(model=["x = 10\n"])
    assert refine(run_with(again, tmp_path), task("Worded otherwise.")).code
    assert len(again.prompts["model"]) == 1


def test_an_earlier_version_that_passes_costs_nothing_unless_somebody_complains(tmp_path):
    llm = Replier(model=["x =  10\n"])
    run = run_with(llm, tmp_path)
    assert refine(run, task(), start="x = 10\n").code and not llm.prompts
    assert refine(run, task(), start="x = 10\n", complaints=["too tight"]).code == "x =  10\n"
    assert "too tight" in llm.prompts["model"][0]


def test_unusable_replies_stop_the_loop_and_a_rerun_tries_anew(tmp_path):
    llm = Replier(model=[None, CutReplyError(Reply("x")), None, "x = 10\n"])
    run = run_with(llm, tmp_path)
    attempt = refine(run, task())
    assert attempt.best is None
    assert run.transcript.calls == 3 and "no code" in attempt.shortfall
    assert refine(run_with(llm, tmp_path), task()).code


def test_an_llm_that_repeats_itself_is_asked_no_more_until_a_rerun(tmp_path):
    llm = Replier(
        model=["x = 7\n", "x = 3\n", "x = 7\n", "# Fixed.\nx = 3\n", "x = 3\n", "x = 10\n"]
    )
    best = refine(run_with(llm, tmp_path), task()).best
    assert (best.code, best.failures) == ("x = 7\n", ["only 7 pass", REPEATING])
    assert len(llm.prompts["model"]) == 5
    assert refine(run_with(llm, tmp_path), task()).code


def test_a_rate_limit_ends_the_run(tmp_path):
    with pytest.raises(RateLimitError):
        refine(run_with(Replier(model=[RateLimitError("slow down")]), tmp_path), task())


def test_sampling_favours_high_scores_and_tires_of_a_dead_end():
    good, poor, tired = (
        Candidate("", 0.9, []),
        Candidate("", 0.2, []),
        Candidate("", 0.9, [], tries=20),
    )
    beaten = Candidate("", 1.0, [], superseded=True)
    rng = random.Random(0)
    picks = Counter(id(choose([poor, good, tired, beaten], rng)) for _ in range(1000))
    assert picks[id(good)] > 900 and picks[id(poor)] > 0 and picks[id(beaten)] == 0


def test_concurrent_jobs_all_finish_before_a_failure_is_raised():
    done = []
    with pytest.raises(ZeroDivisionError):
        concurrently(lambda: 1 / 0, lambda: done.append(sum(range(10**6))))
    assert done


def test_a_prompt_shows_each_position_once_and_a_long_failure_whole(tmp_path):
    long = f"Given a view:\n{'x' * 4000}\nthe diagnosis\n{'y' * 6000}"
    failures = ["After a1:\nshrunk", "After a1:\nrecorded", long]
    llm = Replier(model=["x = 1\n"] * 2)
    refine(run_with(llm, tmp_path), task(calls=2, judge=lambda _: Grade(0, failures)))
    prompt = llm.prompts["model"][1]
    assert "shrunk" in prompt and "recorded" not in prompt and "the diagnosis" in prompt


def test_a_long_file_is_repaired_by_edits_and_whole_once_they_do_not_fit(tmp_path):
    padding = "# filler\n" * 1000
    block = "<<<<<<< OLD\n{}\n=======\n{}\n>>>>>>> NEW\n".format
    replies = [padding + "x = 5\n", block("x = 5", "x = 7"), block("# filler", ""), "x = 10\n"]
    llm = Replier(model=replies)
    assert refine(run_with(llm, tmp_path), task()).code == "x = 10\n"
    prompts = llm.prompts["model"]
    assert ["<<<<<<< OLD" in prompt for prompt in prompts] == [False, True, True, False]
    assert padding + "x = 7\n" in prompts[3]


def test_no_call_is_announced_that_the_limit_forbids(tmp_path):
    said = []
    run = Run.start(Replier(model=["x = 5\n"]), tmp_path, Choices(max_calls=1), said.append)
    assert refine(run, task()).best and refine(run, task()).stopped == run.spent
    asked = [step.message for step in said if "asking" in (step.message or "")]
    assert asked == ["x.py: asking for a first version"]
