from concurrent.futures import ThreadPoolExecutor

import pytest

from cwm.errors import InputError
from cwm.llm.client import (
    BudgetError,
    CostLimitError,
    CutReplyError,
    RateLimitError,
    RefusalError,
    Reply,
)
from cwm.llm.providers import open_llm
from cwm.llm.purse import Purse
from cwm.llm.transcript import Transcript
from support.llm import Answer, LLMServer, ScriptedLLM


def run(folder, *answers, max_calls=10, name="scripted", **options):
    return Transcript(ScriptedLLM(*answers, name=name), folder, max_calls=max_calls, **options)


def test_calls_are_saved_counted_and_reported(tmp_path):
    seen = []
    transcript = run(tmp_path, "A", "B", on_progress=lambda t: seen.append((t.calls, t.remaining)))
    assert [transcript.ask("model", "a"), transcript.ask("kernel", "b")] == ["A", "B"]
    assert seen == [(1, 9), (2, 8)]
    assert transcript.calls_by_kind == {"model": 1, "kernel": 1}
    assert (transcript.bill.input_tokens, transcript.bill.output_tokens) == (20, 6)
    assert (tmp_path / "0002-kernel.prompt.md").read_text() == "b"
    assert (tmp_path / "0002-kernel.reply.md").read_text() == "B"


def test_a_rerun_pays_only_for_what_is_new(tmp_path):
    first = run(tmp_path, "one\r\n", "two", "keyed")
    first.ask("model", "same")
    first.ask("model", "same")
    first.ask("kernel", "at 5 a second", key="faster")
    second = run(tmp_path, "three")
    assert second.ask("kernel", "at 6 a second", key="faster") == "keyed"
    assert [second.ask("model", "same") for _ in range(3)] == ["one\r\n", "two", "three"]
    assert (second.calls, second.replayed, len(second.llm.asked)) == (4, 3, 1)


def test_another_llm_is_asked_afresh(tmp_path):
    run(tmp_path, "weak").ask("model", "same")
    assert run(tmp_path, "strong", name="other").ask("model", "same") == "strong"


@pytest.mark.parametrize("error", [CutReplyError, RefusalError])
def test_an_unfinished_reply_counts_and_is_replayed(tmp_path, error):
    for transcript in (run(tmp_path, error(Reply("Half", 4, 2))), None):
        transcript = transcript or run(tmp_path)
        with pytest.raises(error):
            transcript.ask("model", "a")
        assert (transcript.calls, transcript.bill.output_tokens) == (1, 2)
    assert (tmp_path / "0001-model.reply.md").read_text() == "Half"


def test_a_cut_reply_is_asked_for_again_once_there_is_other_room(tmp_path):
    with LLMServer(Answer("Whole"), Answer("Half", "cut"), Answer("More")) as server:

        def ask(options):
            transcript = Transcript(open_llm(server.llm("openai") + options), tmp_path, max_calls=2)
            return transcript.ask("model", "a"), transcript.ask("model", "b")

        for options in (",max_tokens=100", ",max_tokens=100,temperature=1"):
            with pytest.raises(CutReplyError):
                ask(options)
        assert ask(",max_tokens=8000") == ask(",max_tokens=100,effort=low") == ("Whole", "More")
    assert len(server.requests) == 3


def test_a_limit_on_cost_stops_new_calls_and_never_saved_ones(tmp_path):
    with LLMServer(Answer("Fine")) as server:
        llm = open_llm(server.llm("openai") + ",price=0/100000")
        for max_cost, calls in ((1, 2), (0.1, 2), (2, 3)):
            transcript = Transcript(llm, tmp_path, max_calls=9, purse=Purse(max_cost))
            with pytest.raises(CostLimitError, match=f"{0.7 * calls:.2f}"):
                while True:
                    transcript.ask("model", "a")
            assert transcript.calls == len(server.requests) == calls


def test_a_limit_on_cost_that_cannot_be_kept_is_refused(tmp_path):
    with LLMServer(Answer("Fine", usage={})) as server:
        with pytest.raises(InputError, match="price=3/15"):
            Transcript(open_llm(server.llm("openai")), tmp_path, max_calls=9, purse=Purse(1))
        llm = open_llm(server.llm("openai") + ",price=1/1")
        transcript = Transcript(llm, tmp_path, max_calls=9, purse=Purse(1))
        transcript.ask("model", "a")
        with pytest.raises(InputError, match="counts no tokens"):
            transcript.ask("model", "a")


def test_a_call_without_an_answer_costs_nothing(tmp_path):
    transcript = run(tmp_path, RateLimitError("Later"), "A", max_calls=1)
    with pytest.raises(RateLimitError):
        transcript.ask("model", "a")
    assert transcript.ask("model", "a") == "A"


def test_threads_cannot_overspend(tmp_path):
    transcript = run(tmp_path, *"abcdefghijkl", max_calls=5)
    with ThreadPoolExecutor(6) as pool:
        asks = [pool.submit(transcript.ask, "model", "same") for _ in range(12)]
    assert sum(isinstance(ask.exception(), BudgetError) for ask in asks) == 7
    assert sorted(path.read_text() for path in tmp_path.glob("*.reply.md")) == list("abcde")


def test_a_damaged_call_is_made_again_and_a_later_format_refused(tmp_path):
    run(tmp_path, "old").ask("model", "a")
    (tmp_path / "0001-model.call.json").write_text('{"form')
    assert run(tmp_path, "new").ask("model", "a") == "new"
    (tmp_path / "0001-model.call.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="Format 2"):
        run(tmp_path)
