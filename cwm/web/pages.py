"""Fill the templates. Every value is escaped, and its control characters are spelt out."""

import jinja2
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from cwm.game.settings import spell
from cwm.report.rules import rules_parser
from cwm.report.text import counted, plain
from cwm.web.wording import name_of, role_of

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("cwm.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def title_of(label: str) -> str:
    """`connect_four:rows=5` as a heading."""
    name, _, options = label.partition(":")
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:] + (f" ({options.replace(',', ', ')})" if options else "")


_templates.filters |= {"counted": counted, "title_of": title_of, "role_of": role_of, "spell": spell}
_templates.globals |= {"name_of": name_of, "zip": zip}


def page(request: Request, name: str, *, status: int = 200, **values: object) -> HTMLResponse:
    template = _templates.get_template(f"{name}.html.j2")
    standing = {"host": request.state.host, "former_host": request.state.former_host}
    return HTMLResponse(plain(template.render(values | standing)), status)


def piece(name: str, *values: object) -> Markup:
    """A part of a page that the script swaps in: one macro of `pieces.html.j2`."""
    macro = getattr(_templates.get_template("pieces.html.j2").module, name)
    return Markup(plain(macro(*values)))


def rules_html(rules: str) -> Markup:
    """The rules' headings, lists and tables. They may neither link to anything nor load it."""
    parser = rules_parser().disable(["link", "image", "autolink", "reference"])
    tokens = parser.parse(plain(rules))
    for token in tokens:
        token.attrs = {key: value for key, value in token.attrs.items() if key == "start"}
    return Markup(parser.renderer.render(tokens, parser.options, {}))
