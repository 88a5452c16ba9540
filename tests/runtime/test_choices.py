import pytest

from cwm.runtime.choices import ShortAnswers
from cwm.runtime.node import Choice


def test_answers_that_share_a_head_keep_their_own_actions():
    answers = ShortAnswers(2)
    head = b"[-1,[0.25,0.75],[0,1]]"
    assert answers[head + b"\ta\tb\n"] == Choice(-1, ["a", "b"], {"a": 0.25, "b": 0.75}, [0, 1])
    assert answers[head + b"\tc\td\n"].odds == {"c": 0.25, "d": 0.75}
    assert answers[head + b"\tc\n"] is None
    assert answers[b"[-4,[],[0,0]]\n"] == Choice(-4, [], None, None)


@pytest.mark.parametrize(
    "line",
    [
        b"\n",
        b"[0,[],[0,0]]\n",
        b"[2,[],[0,0]]\ta\n",
        b"[0,[],[0]]\ta\n",
        b"[0,[],[NaN,0]]\ta\n",
        b'[-1,["1"],[0,0]]\ta\n',
        b"[0,[],[0,0]]\t\xff\n",
        b"[0,[],[0,0]]\t" + b"a" * 501 + b"\n",
        b"[0,[],[0,0]]" + b"\ta" * 50_001 + b"\n",
    ],
    ids=range(9),
)
def test_an_answer_that_breaks_the_contract_is_not_taken(line):
    answers = ShortAnswers(2)
    assert answers[b"[0,[],[0,0]]\ta\n"].legal == ["a"]
    assert answers[line] is None
