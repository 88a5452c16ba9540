"""A tiny game of taking cards, whose options make one card better or worse than the rest."""

from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.settings import Settings

_MODEL = """
from options import head_start, jade_from, players, ruby
WORTH = {"takeRuby": ruby, "takeOpal": 3, "takeJade": 3, "takeOnyx": 3}
TURNS = 3 * players
def get_initial_state(): return {"turn": 0, "points": [head_start] + [0] * (players - 1)}
def get_current_player(s):
    return s["turn"] % players if s["turn"] < TURNS else -1 if s["turn"] < TURNS + players else -4
def get_legal_actions(s):
    mover = get_current_player(s)
    cards = [card for card in WORTH if card != "takeJade" or s["turn"] >= jade_from]
    return cards if mover >= 0 else ["0", "2", "4"] if mover == -1 else []
def apply_action(s, action):
    points = list(s["points"])
    points[s["turn"] % players] += WORTH[action] if action in WORTH else int(action)
    return {"turn": s["turn"] + 1, "points": points}
def get_observations(s): return [dict(s) for _ in range(players)]
def get_rewards(s):
    over, best = get_current_player(s) == -4, max(s["points"])
    return [over * (points == best) / s["points"].count(best) for points in s["points"]]
"""

# Each player takes three cards, and then rolls for a bonus. By default all cards are alike.
MARKET = Pack(
    Settings(
        format=1,
        name="market",
        players=2,
        information="perfect",
        options={
            "players": {"default": 2, "min": 1, "max": 7},
            "ruby": {"default": 3, "min": -9, "max": 9},
            "jade_from": {"default": 0, "min": 0, "max": 99},
            "head_start": {"default": 0, "min": 0, "max": 9},
        },
    ),
    rules="# market\n",
    parts={Part.MODEL: _MODEL},
)
