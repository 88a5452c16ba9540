import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cwm_sandbox import wire

TEXT = st.text() | st.text('[]{}"\\\n')
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=10,
)


@given(JSON)
def test_a_value_survives_as_one_line(value):
    line = wire.encode(value)
    assert line.count(b"\n") == 1
    assert wire.decode(line) == value


@given(st.binary() | st.text('[]{}",:\\ud8e9-1N').map(str.encode))
def test_any_line_is_refused_or_is_strict_json(line):
    value = None
    with contextlib.suppress(ValueError):
        value = wire.decode(line)
    assert wire.decode(wire.encode(value)) == value


@pytest.mark.parametrize("line", [b"NaN", b"[-Infinity]", b"1e999", b'"\\ud800"', b"9" * 5000])
def test_what_only_python_accepts_is_refused(line):
    with pytest.raises(ValueError):
        wire.decode(line)


@given(TEXT)
def test_depth_counts_brackets_but_not_those_in_strings(text):
    value = text
    for _ in range(wire.MAX_DEPTH):
        value = [text + "[", value]
    assert wire.decode(wire.encode(value)) == value
    with pytest.raises(ValueError, match="nested"):
        wire.decode(b"[" + wire.encode(value) + b"]")
