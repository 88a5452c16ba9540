"""SVG elements from numbers and the palette's colours. No text of a game comes here."""

from cwm.game.table import Point
from cwm.report.drawing.lettering import outline


def number(value: float) -> str:
    return f"{round(value, 2):g}"


def element(name: str, **attributes: float | str) -> str:
    listed = ""
    for key, value in attributes.items():
        spelt = value if isinstance(value, str) else number(value)
        listed += f' {key.strip("_").replace("_", "-")}="{spelt}"'
    return f"<{name}{listed}/>"


def rect(x: float, y: float, w: float, h: float, r: float, fill: str, **more: float | str) -> str:
    return element("rect", x=x, y=y, width=max(w, 0), height=max(h, 0), rx=r, fill=fill, **more)


def circle(x: float, y: float, r: float, fill: str, **more: float | str) -> str:
    return element("circle", cx=x, cy=y, r=max(r, 0), fill=fill, **more)


def crescent(x: float, y: float, r: float, fill: str, opacity: float) -> str:
    """Light or shade along the top of a disc, or along its bottom if `r` is negative."""
    left, right, wide, flat = number(x - r), number(x + r), number(abs(r)), number(abs(r) * 0.8)
    path = f"M{left} {number(y)}A{wide} {wide} 0 0 1 {right} {number(y)}"
    path += f"A{wide} {flat} 0 0 0 {left} {number(y)}"
    return element("path", d=path, fill=fill, opacity=opacity)


def polygon(points: list[Point], fill: str, **more: float | str) -> str:
    listed = " ".join(f"{number(x)},{number(y)}" for x, y in points)
    return element("polygon", points=listed, fill=fill, **more)


def strokes(lines: list[tuple[Point, Point]], color: str, width: float, cap: str = "round") -> str:
    path = "".join(f"M{number(a)} {number(b)}L{number(c)} {number(d)}" for (a, b), (c, d) in lines)
    return element(
        "path", d=path, fill="none", stroke=color, stroke_width=width, stroke_linecap=cap
    )


def hexagon(w: float, h: float, inset: float) -> list[Point]:
    corners = [(0, -1), (1, -0.5), (1, 0.5), (0, 1), (-1, 0.5), (-1, -0.5)]
    return [(w / 2 + x * (w / 2 - inset), h / 2 + y * (h / 2 - inset * 1.15)) for x, y in corners]


def symbol(character: str, x: float, y: float, side: float, fill: str, edge: str = "") -> str:
    """A suit, an emblem or a chess piece, centred on a point."""
    if not character:
        return ""
    if character == "●":
        return circle(x, y, side * 0.42, fill)
    path, middle, centre, longer = outline(character)
    k = side / longer
    place = f"matrix({k:.5f} 0 0 {-k:.5f} {number(x - middle * k)} {number(y + centre * k)})"
    rim: dict[str, float | str] = {"stroke": edge, "stroke_width": 2.4 / k} if edge else {}
    if rim:
        rim |= {"stroke_linejoin": "round", "paint_order": "stroke"}
    return element("path", d=path, transform=place, fill=fill, **rim)
