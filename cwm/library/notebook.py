"""A position as a notebook shows it. A game's text stays text."""

from html import escape

from cwm.game.code import Part
from cwm.game.contract import Observation
from cwm.game.pack import Pack
from cwm.report.drawing import svg
from cwm.report.text import plain
from cwm.runtime.board import Board

WIDEST = 520  # pixels


def drawing(pack: Pack, observation: Observation, seat: int, legal: list[str]) -> str | None:
    """The pack's board as SVG, if it has one."""
    if Part.BOARD not in pack.parts:
        return None
    with Board(pack) as board:
        return (
            f'<div style="max-width:{WIDEST}px">{svg(board.scene(observation, seat, legal))}</div>'
        )


def text(board: str) -> str:
    return f"<pre>{escape(board)}</pre>"


def figure(board: str, caption: str) -> str:
    """`board` is markup. The classes keep a notebook from reading dollar signs as mathematics."""
    return (
        f'<figure class="tex2jax_ignore mathjax_ignore" style="margin:0">{board}'
        f"<figcaption>{escape(plain(caption))}</figcaption></figure>"
    )
