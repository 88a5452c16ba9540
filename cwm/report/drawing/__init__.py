"""The one trusted renderer of boards: from what `board.py` gives to a scene, SVG and PNG."""

from cwm.report.drawing.markup import svg

__all__ = ["svg"]
