"""Backgammon on the table, in the viewer's own numbers, with the viewer's home at the bottom right."""

from model import BAR, HOME_TOP, MAX_TURNS, MOVE_ENDS, OFF, PASS
from table import Button, Cell, Column, Die, Grid, Label, Panel, Row, Stack, Stat

COLORS = ("white", "black")  # by player
TRAY_WIDTH = 52
WARNING_TURNS = 50  # the turn limit is shown once it is this near


def _place_id(player, place):
    """The id of a player's bar or tray, or of a point in the viewer's numbers."""
    if place == BAR:
        return f"bar {player}"
    if place == OFF:
        return f"off {player}"
    return f"point {place}"


def _pile(player, count):
    return [Stack(COLORS[player], count)] if count else []


def _whose(player, seat):
    return "Your" if player == seat else f"Player {player}'s"


def _board(checkers, seat):
    other = 1 - seat

    def point(number, shape):
        holds = _pile(seat, checkers[seat][number]) or _pile(other, checkers[other][BAR - number])
        return Cell(holds, text=str(number), shape=shape, id=_place_id(seat, number))

    def half(numbers, shape, bar_owner):
        points = [point(number, shape) for number in numbers]
        bar = Cell(
            _pile(bar_owner, checkers[bar_owner][BAR]),
            id=_place_id(bar_owner, BAR),
            label=f"{_whose(bar_owner, seat)} bar",
        )
        return points[:6] + [bar] + points[6:]

    # A hit checker waits on the half of the bar beside the points where it will enter.
    return Grid([half(range(13, 25), "down", seat), half(range(12, 0, -1), "up", other)], style="felt")


def _panel(observation, seat, player):
    side = observation["checkers"][player]
    pips = sum(place * count for place, count in enumerate(side))
    not_home = sum(side[HOME_TOP + 1:])
    tray = Cell(
        _pile(player, side[OFF]),
        text="off",
        id=_place_id(player, OFF),
        label=f"{_whose(player, seat)} tray",
    )
    return Panel(
        "You" if player == seat else f"Player {player}",
        [Row([Stat("Pips to go", pips), Stat("Not home", not_home), Grid([[tray]], cell_width=TRAY_WIDTH)])],
        note="moving from 24 to 1" if player == seat else "moving from 1 to 24",
        color=COLORS[player],
        active=observation["player"] == player,
    )


def _dice(observation):
    """The dice still to play, in the mover's colour; two blank ones hold their place between rolls."""
    dice, player = observation["dice"], observation["player"]
    if not dice or player is None:
        return Row([Die(None, dim=True, label="No die to play") for _ in range(2)])
    return Row([
        Die(value, color=COLORS[player], id=f"die {player} {value} {dice[:index].count(value)}")
        for index, value in enumerate(dice)
    ])


def _hint(side, legal):
    if not legal:
        return None
    if PASS in legal:
        return Label("You are blocked from entering from the bar." if side[BAR] else "No die can be played.")
    if side[BAR]:
        return Label("Click your checker on the bar, then a point.")
    bears_off = [MOVE_ENDS[action][1] == OFF for action in legal]
    if all(bears_off):
        return Label("Click a checker, then your off tray.")
    if any(bears_off):
        return Label("Click a checker, then a point or your off tray.")
    return Label("Click a checker, then the point it goes to.")


def scene(observation, seat, legal):
    rolls = observation["rolls"]
    near_limit = rolls >= MAX_TURNS - WARNING_TURNS
    return Column([
        _panel(observation, seat, 1 - seat),
        _board(observation["checkers"], seat),
        _dice(observation),
        _panel(observation, seat, seat),
        Label(f"Roll {rolls} of at most {MAX_TURNS}") if near_limit else None,
        _hint(observation["checkers"][seat], legal),
        Button("Pass", id="pass") if PASS in legal else None,
    ])


def clicks(observation, seat, action):
    if action == PASS:
        return ["pass"]
    source, target = MOVE_ENDS[action]
    return [_place_id(seat, source), _place_id(seat, target)]
