"""The table's colours. Each that a game can ask for has an emblem, so that none stands alone."""

from typing import NamedTuple

FELT = "#1a5443"
LIGHT = "#f6f3e8"  # text on felt
SOFT = "#bcd6ca"
INK = "#1e242b"
PAPER = "#fffdf7"
AMBER = "#ffc94d"
SKY = "#35b4ff"  # what can be clicked
WOOD = "#5f3d24"
TONES = {
    "plain": "#efdcb6",
    "dark": "#c39563",
    "felt": "#35906a",
    "holes": "#e9eff7",
    "lines": "#e6c287",
    "bed": "#ecd9b0",
    "point": "#c69a5e",
    "other point": "#9c4a35",
    "alone": "#fcf5e2",
    "bar": "#8a5f3b",
}
FRAMES = {"felt": "#0c2c24", "holes": "#23509e"}  # any other is of wood


class Paint(NamedTuple):
    fill: str
    edge: str  # also the colour of its text on paper
    ink: str  # of text on the fill
    tint: str
    emblem: str  # black and white differ by their lightness


PAINTS = {
    "red": Paint("#d23f38", "#8f1f1b", "#ffffff", "#f2b5ab", "●"),
    "blue": Paint("#2f74d0", "#1a4687", "#ffffff", "#b3d0f2", "▲"),
    "yellow": Paint("#f6c634", "#8a6500", INK, "#f9e79b", "★"),
    "green": Paint("#2e8b46", "#17572a", "#ffffff", "#b8dfb0", "■"),
    "purple": Paint("#8752c4", "#522a85", "#ffffff", "#d6c0ee", "◆"),
    "orange": Paint("#f08c2e", "#96490a", INK, "#f9cf9f", "✚"),
    "white": Paint("#fbf8f0", "#5d584d", INK, "#ffffff", ""),
    "black": Paint("#282c34", "#0b0d10", "#ffffff", "#565c66", ""),
    "gray": Paint("#a3abb3", "#4d555d", INK, "#cfd3d6", "▬"),
    "brown": Paint("#8d5c34", "#4f3017", "#ffffff", "#d3b18c", "▼"),
}
SUITS = {
    "spades": ("♠", INK),
    "hearts": ("♥", "#c9262d"),
    "diamonds": ("♦", "#c9262d"),
    "clubs": ("♣", INK),
}
