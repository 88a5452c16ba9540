import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cwm.llm.client import NoCodeError
from cwm.llm.moves import extract_move
from cwm.llm.replies import extract_code, extract_json
from cwm.llm.templates import fenced

CODE = "def f():\n    return [1, 2, 3]\n"
LEGAL = ["3", "4", "take 1", "x(0,1)", "13/7*", "8/5", "move:a1"]
PIECES = ["```", "python", "json", "\n", " ", "{", "}", "[", "]", '"', "Move:", "**", "`", "."]
PIECES += ["<think>", "</think>", "def f():", "\0", "\r", "~~~", "> ", "- ", "3", "1" * 5000]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=30).map("".join)
json_values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
)


@pytest.mark.parametrize(
    "reply",
    [
        f"Here:\n```python\n{CODE}```\nDone.",
        f"```Python title=model.py\n{CODE}```".replace("\n", "\r\n"),
        f"```\n{CODE}```",
        f"~~~py\n{CODE}~~~",
        f"<answer>\n```python\n{CODE}```\n</answer>",
        f"```python\n{CODE}```\nUse it so:\n```python\nf()\n```",
        f"```python\n{CODE.replace('3', '3, 4')}```\nNo, rather:\n```python\n{CODE}```",
        f"```text\n{'a long table ' * 9}\n```\n```python\n{CODE}```",
        f"<think>\n```python\n{CODE * 5}```\n</think>\n```python\n{CODE}```",
        "1. The file:\n   ```python\n   def f():\n       return [1, 2, 3]\n   ```",
        CODE,
        f"```python\n{CODE * 2}```\nNo.\n</think>\n{CODE}",
        f"```python\n{CODE * 2}```\nNo.</think>```python\n{CODE}```",
        f"Here is the file: ```python\n{CODE}```\nAnd use it so: ```python\nf()\n```",
        f"```python\n{CODE.rstrip()}```",
        f"```python\n{CODE}``` That is all.",
        f"```python\n{CODE}```\n```python\n{'print(f())' * 9}\n```",
        f"```python\n{CODE}```\n```python\ndef test():\n    assert {'f() and ' * 9}1\n```",
        f"```python\n{CODE}{'# a long draft' * 9}\n```\nShorter:\n```python\n{CODE}```",
    ],
)
def test_the_file_is_found(reply):
    assert extract_code(reply) == CODE


def test_a_fence_in_a_docstring_does_not_end_the_file():
    code = 'def f():\n    """Like so:\n    ```\n    f()\n    ```\n    """\n'
    assert extract_code(f"```python\n{code}```") == code


@pytest.mark.parametrize("reply", ["", "Sorry", "I cannot.", "```python\n```", "```json\n{}\n```"])
def test_a_reply_without_code_says_so(reply):
    with pytest.raises(NoCodeError, match="no code"):
        extract_code(reply)


@pytest.mark.parametrize(
    "reply",
    [
        '```json\n{"a": 0}\n```\nI mean:\n```json\n{"a": [1]}\n```',
        'By rule [2], {"a": [1]} is it [3].',
        'A set {x} first.\n```\n{"a": [1]}\n```',
    ],
)
def test_json_is_found(reply):
    assert extract_json(reply) == {"a": [1]}


@pytest.mark.parametrize(
    "reply",
    ["None", '{"a": [1], "b": ', '```json\n{"a": [1],,}\n```', "[" * 100_000],
    ids=["prose", "cut", "invalid", "deep"],
)
def test_no_part_of_broken_json_is_taken(reply):
    with pytest.raises(NoCodeError):
        extract_json(reply)


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("3 is tempting.\nMove: 4", "4"),
        ("Move: 3\nNo, wait.\nMove: 4\nGood luck!", "4"),
        ("Move: 3\nOn reflection, my final answer is: 4", "4"),
        ("I could play 3 or 4. Move: 9", "9"),
        ("Move: 9\nTheir best move: 3", "9"),
        ("Move: 9\n3", "9"),
        ("Move: 3 or 4", "3 or 4"),
        ("Move: 34", "34"),
        ("Move: take", "take"),
        ("Move: 8/5*", "8/5"),
        ("Move: 13/7", "13/7*"),
        ("Move: 4+", "4"),
        ("Move: **Take-1!**", "take 1"),
        ("Move: $\\boxed{4}$", "4"),
        ("Move: x 0 1", "x(0,1)"),
        ("Move: -3", "-3"),
        ("Move: 3\nWait, the other is stronger. Actually, Move: 4", "4"),
        ("Move: 3\nThat loses.\nCorrected move: 4", "4"),
        ("Move: 3. No, sorry, Move: 4", "4"),
        ("Move: 3\nThat loses, so my move: 4", "4"),
        ("Move: 3\n**Correction:** Move: 4", "4"),
        ("Move: 3\nHmm — **revised answer:** 4", "4"),
        ("Move: 3\nIf they block, my move: 4", "3"),
        ("Move: 3\nThe opponent's move: 4\nNext move: 4", "3"),
        ("Move: 3\nNo.\n</think>\n\n4", "4"),
        ("Move: 3\nNo.</think>Move: 4", "4"),
        ("Move: 3\nNo.</think>I cannot say.", None),
        ("**Move:** `take 1`.", "take 1"),
        ("**Move**: **4**", "4"),
        ("**Move: 13/7***", "13/7*"),
        ("### Answer:\n```\n13/7*\n```", "13/7*"),
        ('MOVE: "X(0, 1)"\r\n', "x(0,1)"),
        ("Move: move:a1", "move:a1"),
        ("move:a1", "move:a1"),
        ("take 1\n", "take 1"),
        ("The centre is best.\n\n3", "3"),
        ("I like 3", None),
        ("Both 3 and 4 are fine.\nHard to say.", None),
        ("Move: 3\nMove:", None),
        ("<think>\nMove: 3", None),
        ("", None),
    ],
)
def test_the_last_stated_move_is_taken_and_never_replaced(reply, move):
    assert extract_move(reply, LEGAL) == move


def test_without_legal_moves_only_decoration_is_removed():
    assert extract_move("**Move: `Take 1`**") == "Take 1"
    assert extract_move("Move: 13/7*") == "13/7*"


def test_a_spelling_that_fits_two_moves_is_neither():
    assert extract_move("Move: Rd1", ["Rd1+", "Rd1#"]) == "Rd1"
    assert extract_move("Move: 7f+", ["7f", "7f+"]) == "7f+"
    assert extract_move("Move: bb4+", ["Bb4", "bb4"]) == "bb4"


def test_case_is_not_guessed_where_it_matters():
    assert extract_move("Move: BB4", ["Bb4", "bb4"]) == "BB4"


@settings(max_examples=300)
@given(noise)
def test_any_reply_gives_an_answer_or_the_one_error(reply):
    with contextlib.suppress(NoCodeError):
        assert extract_code(reply).strip()
    with contextlib.suppress(NoCodeError):
        extract_json(reply)
    assert extract_move(reply, LEGAL) != ""


@given(noise, st.sampled_from([*LEGAL, "9", "take 7"]))
def test_nothing_before_the_last_answer_changes_it(reasoning, move):
    assert extract_move(f"Well: {reasoning}\nMove: {move}", LEGAL) == move


@given(json_values)
def test_json_survives_a_fence(value):
    assert extract_json("Here:\n" + fenced(json.dumps(value), "json")) == value


@given(noise)
def test_quoted_text_cannot_close_its_fence(text):
    text = "start" + text.replace("\0", "").replace("\r", "").replace("</", "") + "end"
    assert extract_code("Here:\n" + fenced(text, "python")) == text + "\n"
