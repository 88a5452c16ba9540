"""A web page's words as Markdown, with the pictures that are inside the file."""

import base64
import re
import warnings
from dataclasses import replace
from itertools import count, product
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from markdownify import MarkdownConverter

from cwm.synthesis.sources.document import Document, File, parsing
from cwm.synthesis.sources.limits import check_cells, check_markup_size
from cwm.synthesis.sources.photo import Gallery
from cwm.synthesis.sources.table import markdown_table

UNSEEN = ["head", "script", "style", "template", "noscript", "iframe"]
INLINE_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,([\w+/=%\s]*)")
# A page that names one of these means Windows-1252, or was never asked.
DEFAULTS = {"iso-8859-1", "latin1", "ascii", "us-ascii", "utf-8"}


def read_html(file: File) -> Document:
    declared = EncodingDetector.find_declared_encoding(file.data, is_html=True)
    markup = file.text(None if declared in DEFAULTS else declared)
    with parsing(file, "web page"):
        return convert(markup, file)


def convert(markup: str, file: File) -> Document:
    inline: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        inline.append(match[1])
        return f"data:{len(inline) - 1}"

    markup = INLINE_PICTURE.sub(set_aside, markup)
    check_markup_size(len(markup), file.source)
    with warnings.catch_warnings(action="ignore"):
        page = BeautifulSoup(markup, "lxml")
    for tag in page.find_all(UNSEEN):
        tag.extract()
    for tag in page.find_all(["td", "th"]):
        tag.name = "cell"  # the library would run a td's paragraphs and headings together
    gallery, elsewhere = Gallery(file), 0
    for tag in page.find_all(["img", "svg"]):
        name = None
        if held := re.fullmatch(r"data:(\d+)", str(tag.get("src"))):
            name = gallery.add(base64.b64decode(unquote(inline[int(held[1])]) + "=="))
        else:
            elsewhere += 1
        words = " ".join(str(tag.get("alt") or tag.get_text(" ")).split())
        tag.replace_with(f"[Picture {name or 'left out'}{': ' * bool(words)}{words}]")
    text = re.sub(r"\n{3,}", "\n\n", _Markdown(file.source).convert_soup(page)).strip()
    document = gallery.document(text + "\n")
    if not elsewhere:
        return document
    note = (
        f"{file.name} has linked or drawn pictures, which are left out ({elsewhere}). Give those"
        " that matter as further files, or print the page as PDF."
    )
    return replace(document, notes=(*document.notes, note))


class _Markdown(MarkdownConverter):
    """The library's own tables put cells in the wrong column below one that spans rows."""

    def __init__(self, source: str) -> None:
        super().__init__(
            heading_style="atx",
            bullets="-",
            escape_asterisks=False,
            escape_underscores=False,
            strip=["a", "tr"],
        )
        self._source = source
        self._cells: dict[int, str] = {}

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"^{text}" if text.strip() else text

    def convert_cell(self, el: Tag, text: str, parent_tags: Any) -> str:
        self._cells[id(el)] = text
        return f"\n\n{text}\n\n"

    def convert_table(self, el: Tag, text: str, parent_tags: Any) -> str:
        if el.find("table") or len(el.find_all("cell")) < 2:  # it only lays out the page
            return text
        cells: dict[tuple[int, int], str] = {}
        rows = el.find_all("tr")
        for top, row in enumerate(rows):
            free = (column for column in count() if (top, column) not in cells)
            for cell in row.find_all("cell"):
                left = next(free)
                height, width = min(_span(cell, "rowspan"), len(rows) - top), _span(cell, "colspan")
                check_cells(len(cells) + height * width, self._source)
                for place in product(range(top, top + height), range(left, left + width)):
                    cells[place] = self._cells[id(cell)]
        caption = el.caption.get_text(" ", strip=True) if el.caption else ""
        return f"\n\n{caption}\n\n{markdown_table(cells, self._source)}\n"


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute)).strip()
    return max(int(value), 1) if value.isdecimal() else 1
