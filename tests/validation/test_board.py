"""board.py: its scenes, their SVG, and the faults that its check must find."""

from xml.etree import ElementTree

import pytest

from cwm.errors import ModelError
from cwm.game import table
from cwm.game.line import Line
from cwm.game.scene import Scene, changed
from cwm.play.stage import Stage
from cwm.report.drawing import svg
from cwm.report.drawing.layout import lay_out
from cwm.runtime.board import Board
from cwm.validation.board.check import check_board
from cwm.validation.board.flaws import flaws
from support import small_pack, with_board, with_edit
from support.cli import run_cwm
from support.synthesis import shorten_checks

HOSTILE = '"><script>alert(1)</script>\x1b'


def clickable(node):
    scene = lay_out(node)
    clicks = {item.id: [item.id] for item in scene.items if item.named}
    return Scene(scene.width, scene.height, scene.items, clicks)


def cells(columns, rows, **looks):
    return [[table.Cell(id=f"{c} {r}", **looks) for c in range(columns)] for r in range(rows)]


def cards(count):
    return [table.Card("10", "hearts", id=str(number)) for number in range(count)]


def every_thing(words):
    return table.Column(
        [
            table.Panel(words, [table.Hand(cards(13))], note=words, color="red", active=True),
            table.Row([table.Die(face) for face in ("1", "6", words, None)]),
            table.Row([table.Card(words, color="blue", count=3), table.Back(9), table.Slot(words)]),
            table.TextCard(words, words, cost=words, count=2, color="green", id=words),
            table.Row([table.Stat(words, words), table.Button(words), table.Label(words)]),
            table.Track(words, 0, 9, [("red", 3), ("blue", 3)]),
            table.Sheet([[words, words], [words]]),
            table.Keys(words, "key", ["1", words]),
            table.Grid(
                [[table.Cell([table.Piece("red", "knight")], text=words), None]],
                column_names=[words],
                over=[table.Wall((0, 0), (1, 0), color="red", label=words)],
            ),
            table.Hexes([[table.Cell([table.Stack("black", 4)], color="green")]]),
            table.Canvas(9, 3, [table.At(4, 1, table.Piece("white", text=words), 1)]),
        ]
    )


def test_the_svg_is_inert_whatever_the_text_and_each_item_has_its_halo():
    scene = lay_out(every_thing(HOSTILE))
    root = ElementTree.fromstring(svg(scene, marked={"0"}))
    tags = {node.tag.partition("}")[2] for node in root.iter()}
    assert tags == {"svg", "g", "rect", "circle", "polygon", "path", "text"}
    assert not {"style", "id", "href"} & {name for node in root.iter() for name in node.attrib}
    groups = root.findall("{*}g")
    assert len(groups) == len(scene.items)
    assert all(g.find("*[@class='halo']").get("stroke") == "none" for g in groups)
    (marked,) = root.findall("*[@class='marked']")
    assert marked.get("aria-label") == "10 of hearts, just changed"
    assert any("<script>" in (node.text or "") for node in root.iter())


POINTS = [[table.Cell([table.Stack("white", 15)], id=str(n), shape="up") for n in range(13)]]
CORNERS = [
    table.At(c + 0.5, r + 0.5, table.Spot(id=f"{c},{r}")) for c in range(8) for r in range(8)
]
SEATS = [table.Panel(f"Player {n}", [table.Row([table.Die(None)] * 5)]) for n in range(7)]


@pytest.mark.parametrize(
    ("node", "flaw"),
    [
        (table.Panel("You", [table.Hand(cards(13))]), None),
        (table.Hand(cards(30)), None),
        (table.Grid(POINTS), None),
        (table.Grid(cells(9, 9), over=CORNERS), None),
        (table.Grid(cells(19, 19), style="lines"), None),
        (table.Hexes(cells(11, 11), indents=[r / 2 for r in range(11)]), None),
        (table.Columns(SEATS), None),
        (table.Keys("Bid", "bid", [str(n) for n in range(30)]), None),
        (table.TextCard("灯籠", "このカードを捨てて二枚引く", size="small"), None),
        (table.Grid(cells(9, 9), cell_width=18), "small"),
        (table.Grid(cells(3, 3), over=[table.At(1, 1, table.Piece("red", id="x"))]), "hidden"),
        (table.Canvas(10, 10, [table.At(10, 5, table.Back())]), "outside"),
        (table.Columns([table.Back(size="large")] * 7, per_row=7), "spills"),
        (table.TextCard("Incomprehensibilities"), "text"),
        (table.Column([table.Back()] * 13), "tall"),
    ],
)
def test_common_layouts_fit_a_phone_and_others_are_named(node, flaw):
    found = dict(flaws(clickable(node)))
    assert flaw in found if flaw else not found


def test_thirteen_cards_lie_in_one_row():
    assert len({item.y for item in lay_out(table.Panel("", [table.Hand(cards(13))])).items}) == 2


def test_what_moved_is_marked_and_what_only_made_room_is_not():
    def scene(played, square):
        hand, row = cards(4), cells(3, 1)
        row[0][square].holds = [table.Piece("red")]
        zones = [("Played", hand[:played]), ("You", hand[played:])]
        panels = [table.Panel(title, [table.Hand(held)]) for title, held in zones]
        return lay_out(
            table.Column([*panels, table.Grid(row), table.Button("Go", id=f"b{played}")])
        )

    assert changed(scene(0, 0), scene(1, 2)) == {"0", "0 0", "2 0"}


def test_a_seat_gets_its_own_scene_and_clicks_only_on_its_turn():
    with Stage(with_board("kuhn")) as stage:
        line = Line(stage.referee, ["K", "J"])
        first, second = stage.scene(line, 0), stage.scene(line, 1)
    assert (first.clicks, second.clicks) == ({"bet": ["bet"], "pass": ["pass"]}, {})
    assert "king of spades" in svg(first) and "king" not in svg(second)


def test_a_failing_board_is_counted_and_the_game_goes_on(caplog):
    with Stage(with_edit(with_board("kuhn"), "[Back()]", "[1 / 0]", "board.py")) as stage:
        line = Line(stage.referee, ["K", "J"])
        assert stage.scene(line, 0) is None and "K" in stage.board(line, 0)
        assert stage.scene_failures == 1 and "board.py could not draw" in caplog.text


def test_a_board_changes_no_digest():
    bare, drawn = small_pack("kuhn"), with_board("kuhn")
    assert (bare.digest, bare.kernel_digest) == (drawn.digest, drawn.kernel_digest)


OBEDIENT = """from table import *

def scene(observation, seat, legal):
    return eval(observation["scene"])

def clicks(observation, seat, action):
    return action.split()
"""


def test_a_scene_that_cannot_be_played_is_refused_with_its_cause():
    button = "Button('Go', id='a')"
    cases = [
        (button, ["a", "a a"], "the start of"),
        (button, ["b"], "nothing in the scene has that id"),
        (f"Row([{button}] * 2)", [], "Two things have the id 'a'"),
        ("Card(7, 'swords')", [], "In a Card, `suit`"),
        ("Label('x' * 601)", [], "at most 600 characters"),
        ("Row([Back()] * 3000)", [], "more than 3,000 nodes"),
        ("'<svg/>'", [], "must return one node"),
    ]
    with Board(small_pack("nim").with_files({"board.py": OBEDIENT})) as board:
        for scene, legal, cause in cases:
            with pytest.raises(ModelError, match=cause):
                board.scene({"scene": scene}, 0, legal)


REMEMBERING = "clicks.card = card = getattr(clicks, 'card', '')[-1:] + card\n    said = "


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (" if card else Slot()", " if card[0] else None", "IndexError"),
        ("said = ", REMEMBERING, "another scene"),
    ],
)
def test_a_planted_fault_is_found(old, new, cause):
    report = check_board(with_edit(with_board("kuhn"), old, new, "board.py"))
    assert any(cause in failure.message for failure in report.failures)


def test_check_and_draw_take_a_pack_with_a_board(tmp_path, monkeypatch):
    shorten_checks(monkeypatch)
    for name, text in with_board("kuhn").files.items():
        if name != "kernel.py":
            (tmp_path / name).write_text(text)
    (tmp_path / "game.toml").write_bytes((small_pack("kuhn").path / "game.toml").read_bytes())
    checked = run_cwm("check", tmp_path, "--transitions", "100", "--json")
    assert checked.json["ok"] and checked.json["scenes"] == 30
    assert run_cwm("draw", tmp_path, "--out", tmp_path / "a.png").exit_code == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "has no board.py" in run_cwm("draw", small_pack("nim").path).stderr
