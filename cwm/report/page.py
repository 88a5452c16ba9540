"""Self-contained HTML pages: one frame, and figures drawn into it as SVG."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import jinja2
import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cwm.report.text import plain

ACCENT = "#2563a8"
MUTED = "#66707c"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text, in the reader's fonts
    "svg.hashsalt": "cwm",  # the same results give the same file
    "text.parse_math": False,  # a name may hold dollar signs
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color=['{ACCENT}', '#d9822b', '#3a9278', '#a8508f', '{MUTED}'])",
    "grid.color": "#e3e6ea",
}


def render_page(template: str, **values: object) -> str:
    """Fill a template of this package. Values are escaped, and control characters spelt out."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cwm.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return plain(environment.get_template(template).render(values))


def plot(draw: Callable[[Axes], None], *, width: float = 6.4, height: float = 3.2) -> Markup:
    """What `draw` puts on a pair of axes, as an `<svg>` element. Sizes are in inches."""
    text = io.StringIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), layout="constrained")
        draw(figure.subplots())
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", metadata=metadata, transparent=True)
    svg = text.getvalue()
    return Markup(svg[svg.index("<svg") :])
