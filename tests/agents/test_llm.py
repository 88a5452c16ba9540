import pytest

from cwm.agents.llm import ASKED_AGAIN, LLMAgent
from cwm.agents.protocol import Decision, ForfeitError, Turn, VoidGameError
from cwm.agents.specs import make_agent
from cwm.errors import InputError
from cwm.llm.client import CutReplyError, ProviderError, RateLimitError, RefusalError, Reply
from cwm.llm.history import MAX_HISTORY_CHARACTERS, history_of
from support import small_pack
from support.llm import Answer, LLMServer, ScriptedLLM

NIM = small_pack("nim")
VIEW = [({"stones": 13}, "take 3"), ({"stones": 10}, None)]


def turn(legal=("take 1", "only listed")):
    return Turn(player=1, view=VIEW, legal_actions=legal and list(legal), seed=0)


def test_it_sees_the_rules_its_view_and_the_moves_but_no_code():
    llm = ScriptedLLM("Move: take 1")
    assert LLMAgent(NIM, llm).act(turn()) == Decision("take 1", tokens=13)
    ((prompt,),) = llm.asked
    for part in (NIM.rules.strip(), "You are player 1", "1. take 3", '"stones":10', "only listed"):
        assert part in prompt.text
    assert "def " not in prompt.text


def test_with_no_legal_moves_shown_its_answer_goes_to_the_referee_as_it_is():
    llm = ScriptedLLM("Let me think.", "Move: take 9")
    assert LLMAgent(NIM, llm).act(turn(None)).action == "take 9"
    assert "Legal moves" not in llm.asked[0][0].text


def test_it_is_told_what_was_wrong_and_asked_again():
    cut = CutReplyError(Reply("Move: take 1", 1, 1))
    llm = ScriptedLLM("take 1 is legal, but\nMove: take 9", cut, "Move: only listed")
    assert LLMAgent(NIM, llm).act(turn()) == Decision(
        "only listed", tokens=28, notes=(ASKED_AGAIN,)
    )
    assert "'take 9' is not a legal move" in llm.asked[1][-1].text
    assert "cut short" in llm.asked[2][-1].text


def test_it_forfeits_when_its_tries_are_spent():
    llm = ScriptedLLM("Move: take 9", RefusalError(Reply("", 2, 0)), "Move: take 1")
    with pytest.raises(ForfeitError, match="refused") as caught:
        LLMAgent(NIM, llm, retries=1).act(turn())
    assert caught.value.tokens == 15


@pytest.mark.parametrize("error", [RateLimitError("Later"), ProviderError("Down"), OSError("Full")])
def test_a_failure_outside_the_llm_voids_the_game(error):
    with pytest.raises(VoidGameError, match=str(error)):
        LLMAgent(NIM, ScriptedLLM("Move: take 9", error)).act(turn())


def test_a_wrong_key_is_the_users_mistake_and_no_loss():
    with LLMServer(Answer(status=401)) as server, pytest.raises(InputError, match="OPENAI_API_KEY"):
        make_agent(f"llm:openai/m,url={server.url('openai')}", NIM).act(turn())


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_spec_reaches_each_sdk(provider):
    with LLMServer(Answer("Move: take 1"), Answer("Move: take 9")) as server:
        agent = make_agent(f"llm:{provider}/llama3:8b,url={server.url(provider)},retries=4", NIM)
        assert agent.act(turn()) == Decision("take 1", tokens=18)
        with pytest.raises(ForfeitError):
            agent.act(turn())
    assert [request["body"]["model"] for request in server.requests] == ["llama3:8b"] * 6


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("llm", "llm:LLM"),
        ("llm:openai/m", "OPENAI_API_KEY"),
        ("llm:openai/m,retry=1", "Did you mean 'retries'"),
        ("llm:openai/m,retries=-1", "retries"),
        ("llm:exchange/x,url=http://127.0.0.1", "does not apply"),
    ],
)
def test_a_bad_spec_is_refused_before_any_game(spec, message):
    with pytest.raises(InputError, match=message):
        make_agent(spec, NIM)


def test_a_hidden_information_history_tells_only_what_changed():
    board = ["empty"] * 9
    view = [
        ({"board": board, "log": ["deal"], "peek": "K"}, "bet"),
        ({"board": board, "log": ["deal", "bet"]}, None),
        ({"board": ["x", *board[1:]], "log": ["deal", "bet"], "pot": None}, None),
        ({"board": ["x", *board[1:]], "log": ["deal", "bet"], "pot": None}, None),
    ]
    assert history_of(view, "imperfect").split("\n")[1:] == [
        '1. you played "bet": peek is gone; log+=["bet"]',
        '2. another\'s action: board[0]="x"; pot=null',
        "3. another's action: no change",
    ]


def test_a_very_long_history_keeps_its_end_and_says_what_it_left_out():
    history = history_of([({"turn": n}, None) for n in range(10_000)], "imperfect")
    assert len(history) < MAX_HISTORY_CHARACTERS + 100
    assert "earlier lines are left out" in history.split("\n")[0]
    assert history.endswith("turn=9999")
