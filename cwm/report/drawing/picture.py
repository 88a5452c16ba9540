"""A scene as a PNG, which is the same on every machine."""

from collections.abc import Collection

import resvg_py

from cwm.game.scene import Scene
from cwm.report.drawing.lettering import FONT_FILES
from cwm.report.drawing.markup import svg

ZOOM = 2
MAX_PIXELS = 2_000  # in height


def png(scene: Scene, marked: Collection[str] = ()) -> bytes:
    return bytes(
        resvg_py.svg_to_bytes(
            svg_string=str(svg(scene, marked)),
            height=min(round(ZOOM * scene.height), MAX_PIXELS),
            skip_system_fonts=True,
            font_files=[str(path) for path in FONT_FILES],
        )
    )
