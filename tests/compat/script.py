"""A user's program against release c9e7b13. It runs in an empty folder, and must never change."""

import random

import cwm


class Leftmost:
    def act(self, turn):
        assert turn.view[-1][0] == turn.observation and turn.game_id and turn.player in (0, 1)
        return turn.legal_actions[0]


class Talker:
    def prepare(self):
        self.ready = True

    def act(self, turn):
        return cwm.Decision(random.Random(turn.seed).choice(turn.legal_actions), tokens=self.ready)


def main():
    """The values that must stay the same, and the reports whose keys must stay."""
    pack = cwm.load_game("leduc_poker")
    match = cwm.play_match(
        "tic_tac_toe", [Leftmost(), Talker()], games=4, seed=3, out="games.jsonl"
    )
    searched = cwm.play_match(
        "tic_tac_toe", ["cwm:sims=200,rollouts=2,value=false", "random"], games=2, protocol="paper"
    )
    board = cwm.run_tournament(
        game=["tic_tac_toe"], agents=["random:name=a", "random:name=b"], games=4, out="results"
    )
    state = cwm.to_openspiel("tic_tac_toe").new_initial_state()
    state.apply_action(state.legal_actions()[4])
    try:
        cwm.load_game("no_such_game")
    except cwm.InputError as error:
        refused = isinstance(error, cwm.CwmError)
    values = {
        "pack": [pack.name, pack.players, pack.information, pack.tier, pack.rules[:20]],
        "match": [[a.name, a.wins, a.mean_return] for a in match.agents],
        "searched": [len(searched.agents), searched.agents[1].wins],
        "board": [[a.name for a in board.agents], len(board.by_game), board.missing],
        "openspiel": [state.current_player(), state.legal_actions()],
        "refused": refused,
    }
    return values, {"play_match": match.model_dump(), "run_tournament": board.model_dump()}


def keys(value, path=""):
    """The path of every key in a report."""
    if isinstance(value, dict):
        below = (keys(item, f"{path}/{key}") for key, item in value.items())
        return {f"{path}/{key}" for key in value}.union(*below)
    return set().union(*(keys(item, path) for item in value)) if isinstance(value, list) else set()
