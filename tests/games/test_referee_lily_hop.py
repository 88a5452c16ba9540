import pytest

from support.referee_file import load_referee

game = load_referee("rulebooks/referees/lily_hop.py")


@pytest.mark.parametrize(
    ("hops", "legal"),
    [("", "123"), ("2", "13"), ("23", "2"), ("313131", "23"), ("31312121", "2")],
    ids=["start", "proud", "pad taken", "up to the bank", "not beyond it"],
)
def test_legal_hops(hops, legal):
    assert game.position(list(hops)).legal_actions == list(legal)


@pytest.mark.parametrize(
    ("hops", "rewards"),
    [("3131313", [1, -1]), ("13131313", [-1, 1]), ("31313121", [1, -1])],
    ids=["first arrives", "second arrives", "stuck in front"],
)
def test_endings(hops, rewards):
    end = game.position(list(hops))
    assert (end.terminal, end.legal_actions, end.rewards) == (True, [], rewards)
