"""Tiny games of teams, of seating order, of options and without an end."""

from cwm.game.code import Part
from cwm.game.pack import Pack
from cwm.game.settings import Settings
from cwm.game.store import save_pack

_MODEL = """
{head}
def get_initial_state(): return {{"said": []}}
def get_current_player(s): return -4 if {over} else len(s["said"]) % SEATS
def get_legal_actions(s): return [] if {over} else ["0", "1"]
def apply_action(s, action): return {{"said": [*s["said"], int(action)]}}
def get_observations(s): return [dict(s) for _ in range(SEATS)]
def get_rewards(s):
    said = s["said"]
    return ({paid}) if {over} else [0] * SEATS
"""


def _game(name, players, paid, *, over='len(s["said"]) == SEATS', head=None, **settings):
    """Each player in turn says 0 or 1."""
    model = _MODEL.format(head=head or f"SEATS = {players}", over=over, paid=paid)
    facts = Settings(format=1, name=name, players=players, information="perfect", **settings)
    return Pack(facts, rules=f"# {name}\n", parts={Part.MODEL: model})


def saved(pack, folder):
    return save_pack(pack, folder / pack.name).path


# Only a team's second seat is paid, so a team's mean differs from a member's return.
TUG = _game(
    "tug",
    4,
    "[0, 0, 2, -2] if said[0] + said[2] > said[1] + said[3] else [0, 0, -2, 2]",
    teams=[[0, 2], [1, 3]],
)
LIFT = _game("lift", 2, "[sum(said)] * 2", teams="all", win_above=1)
# Saying 0 hands two points to the next seat.
HANDOUT = _game("handout", 3, "[said[n] + 2 * (1 - said[n - 1]) for n in range(3)]")
STANDOFF = _game("standoff", 2, "[0, 0]", over="False", turn_cap=6)
PRIZE = _game(
    "prize",
    2,
    "[prize * n for n in said]",
    head="from options import players as SEATS, prize",
    options={"players": {"default": 2, "values": [2, 3]}, "prize": {"default": 1}},
)
