import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cwm.agents.specs import MODULES, make_agent, parse_spec
from cwm.errors import InputError
from support import PACKS, small_pack

WORDS = st.text("abcXYZ019_./:-", min_size=1, max_size=8)
PIECES = st.sampled_from([*MODULES, "human", "name", "pack", "sims", ":", ",", "=", " ", "1"])


def test_what_follows_the_first_colon_is_split_on_commas():
    spec = parse_spec("llm:openai/llama3:8b,url=http://127.0.0.1:1/v1?a=b,name=small")
    assert (spec.kind, spec.name) == ("llm", "small")
    assert spec.options == {"": "openai/llama3:8b", "url": "http://127.0.0.1:1/v1?a=b"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rnadom", "Did you mean 'random'"),
        ("cwm,sims=5", "cwm:sims=5"),
        ("cwm:sims=1,sims=2", "twice"),
        ("cwm:sims=", "KEY=VALUE"),
        ("random:5", "KEY=VALUE"),
        ("random:nmae=x", "Did you mean 'name'"),
        ("random:name=\x1b[31m", "printable"),
        ("human", "cwm play"),
        (f"random:pack={PACKS / 'dice_race'}", "3 players"),
        ("py:bots.py:First", "py:MODULE:CLASS"),
        ("openai/mock,url=http://a", "write 'llm:openai/mock'"),
        ("py:no_such_module:Bot", "Unknown module"),
        ("py:support.bots:Frist", "Did you mean 'First'"),
        ("py:support.bots:Failing,hw=raise", "Did you mean 'how'"),
        ("py:support.bots:Failing", "could not start: TypeError"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=message):
        make_agent(text, small_pack("nim"))


@given(st.lists(PIECES | st.text(max_size=3), max_size=10).map("".join))
def test_any_text_is_a_spec_or_an_input_error(text):
    with contextlib.suppress(InputError):
        spec = parse_spec(text)
        assert spec.name.isprintable()
        assert parse_spec(spec.text) == spec


@given(st.sampled_from(sorted(MODULES)), st.dictionaries(WORDS, WORDS, max_size=4))
def test_options_survive_the_round_trip(kind, options):
    spec = parse_spec(f"{kind}:" + ",".join(f"{key}={value}" for key, value in options.items()))
    assert (spec.kind, spec.options) == (kind, options)
