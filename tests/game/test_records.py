import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cwm.errors import InputError
from cwm.game.records import Record, Step, parse_record, read_records, write_records
from cwm.runtime.engine import open_model
from support import small_pack


@pytest.fixture(scope="module")
def record():
    actions = ["J", "K", "bet", "pass"]
    with open_model(small_pack("kuhn")) as engine:
        return Record.of("r", "kuhn", actions, engine.positions(actions))


def test_records_survive_a_file(tmp_path, record):
    write_records(tmp_path / "r.jsonl", [record, record.closed(0)])
    assert read_records(tmp_path / "r.jsonl") == [record, record.closed(0)]
    assert record.returns == [1.0, -1.0]


def test_a_closed_record_holds_nothing_hidden(record):
    line = record.closed(0).to_line()
    assert [step["action"] for step in json.loads(line)["steps"]] == [None, None, "bet", None]
    assert '"K"' not in line
    assert record.view(0)[-1] == ({"card": "J", "bets": "bp"}, None)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(list(Step.model_fields)), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(list(Record.model_fields)), JSON, max_size=2), st.text())
def test_any_line_is_a_record_or_a_clear_error(changes, text):
    valid = {"format": 1, "id": "a", "game": "g", "returns": [0], "steps": []}
    for line in (json.dumps(valid | changes), text):
        try:
            assert parse_record(line, "here").format == 1
        except InputError as error:
            assert str(error).startswith("here: ")
