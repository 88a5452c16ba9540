"""What a `board.py` builds its scene from. It imports this module as `table`.

These only say what lies on the table. Sizes and places are worked out in `cwm.report.drawing`,
and prompts/board.md.j2 describes each.
"""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

Color = Literal[
    "red", "blue", "yellow", "green", "purple", "orange", "white", "black", "gray", "brown"
]
Size = Literal["small", "normal", "large"]
Suit = Literal["", "spades", "hearts", "diamonds", "clubs"]
Figure = Literal[
    "disc", "square", "cross", "ring", "king", "queen", "rook", "bishop", "knight", "pawn"
]
Point = tuple[float, float]

SEAT_COLORS = ("red", "blue", "yellow", "green", "purple", "orange", "white", "black")


@dataclass
class Node:
    pass


@dataclass(kw_only=True)
class Thing(Node):
    """Whatever can be clicked, if it has an id."""

    id: str | None = None
    label: str = ""  # for screen readers, in place of the one that is made from its content
    caption: str = ""
    dim: bool = False


@dataclass
class Piece(Thing):
    color: Color
    shape: Figure = "disc"
    text: str = ""


@dataclass
class Stack(Thing):
    color: Color
    count: int


@dataclass
class Die(Thing):
    value: str | None
    color: Color = "white"


@dataclass
class Card(Thing):
    rank: str
    suit: Suit = ""
    _: KW_ONLY
    color: Color | None = None
    count: int | None = None
    size: Size = "normal"


@dataclass
class Back(Thing):
    count: int | None = None
    size: Size = "normal"


@dataclass
class Slot(Thing):
    text: str = ""
    size: Size = "normal"


@dataclass
class TextCard(Thing):
    title: str
    text: str = ""
    _: KW_ONLY
    cost: str | None = None
    color: Color | None = None
    count: int | None = None
    size: Size = "normal"


@dataclass
class Label(Thing):
    text: str
    size: Size = "normal"


@dataclass
class Stat(Thing):
    title: str
    value: str


@dataclass
class Button(Thing):
    text: str


@dataclass
class Spot(Thing):
    pass


@dataclass
class Cell(Thing):
    holds: list[Thing | None] = field(default_factory=list)
    _: KW_ONLY
    text: str = ""
    color: Color | None = None
    shape: Literal["square", "circle", "up", "down"] = "square"

    def __post_init__(self) -> None:
        given: object = self.holds
        if given is None or isinstance(given, Thing):
            self.holds = [given]


@dataclass
class Track(Thing):
    title: str
    low: int
    high: int
    markers: list[tuple[Color, int]]


@dataclass
class Sheet(Thing):
    rows: list[list[str]]


@dataclass
class At(Node):
    x: float
    y: float
    thing: Thing
    size: float | None = None


@dataclass
class Line(Node):
    start: Point
    end: Point
    _: KW_ONLY
    color: Color | None = None
    arrow: bool = False
    label: str = ""


@dataclass
class Wall(Line):
    pass


@dataclass
class Grid(Node):
    rows: list[list[Cell | None]]
    _: KW_ONLY
    style: Literal["plain", "checkered", "felt", "holes", "lines"] = "plain"
    column_names: list[str] = field(default_factory=list)
    row_names: list[str] = field(default_factory=list)
    cell_width: float | None = None
    cell_height: float | None = None
    over: list[At | Line | None] = field(default_factory=list)


@dataclass
class Hexes(Node):
    rows: list[list[Cell | None]]
    _: KW_ONLY
    indents: list[float] | None = None


@dataclass
class Canvas(Node):
    width: float
    height: float
    over: list[At | Line | None]


@dataclass
class Hand(Node):
    cards: list[Thing | None]


@dataclass
class Keys(Node):
    title: str
    prefix: str
    values: list[str]


@dataclass
class Row(Node):
    children: list[Node | None]


@dataclass
class Column(Node):
    children: list[Node | None]


@dataclass
class Columns(Node):
    children: list[Node | None]
    per_row: int | None = None


@dataclass
class Panel(Node):
    title: str
    children: list[Node | None] = field(default_factory=list)
    _: KW_ONLY
    note: str = ""
    color: Color | None = None
    active: bool = False
