"""An XLSX file: the values on every sheet, as a spreadsheet shows them."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from cwm.synthesis.sources.document import Document, File, parsing
from cwm.synthesis.sources.limits import check_cells
from cwm.synthesis.sources.photo import Gallery
from cwm.synthesis.sources.table import markdown_table

MERGED = re.compile(rb'mergeCell ref="([^"]+)"')


def read_workbook(file: File) -> Document:
    gallery = Gallery(file)
    with parsing(file, "XLSX file"), warnings.catch_warnings(action="ignore"):
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            _check_merged(archive, file.source)
            media = [name for name in archive.namelist() if re.match("xl/media/.", name)]
            pictures = [gallery.add(archive.read(name)) for name in media]
        values, formulas = (
            openpyxl.load_workbook(io.BytesIO(file.data), data_only=only, keep_links=False)
            for only in (True, False)
        )
        sections, uncomputed = [], 0
        for sheet in values.worksheets:
            cells, missing = _cells(sheet, formulas[sheet.title])
            uncomputed += missing
            if table := markdown_table(cells, file.source):
                hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
                sections.append(f"## Sheet: {sheet.title}{hidden}\n\n{table}")
    sections += [f"[Picture {name}]\n" for name in dict.fromkeys(pictures) if name]
    note = (
        f"{file.name} has formulas with no saved value ({uncomputed}), which go to the LLM as"
        " formulas. Open it in a spreadsheet and save it again to give their values."
    )
    return gallery.document("\n".join(sections), *[note] * bool(uncomputed))


def _check_merged(archive: zipfile.ZipFile, source: str) -> None:
    """Before loading, which makes an object for every cell of a merged range."""
    sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
    ranges = [ref for name in sheets for ref in MERGED.findall(archive.read(name))]
    sizes = [CellRange(ref.decode()).size for ref in ranges]
    check_cells(sum(size["rows"] * size["columns"] for size in sizes), source)


def _cells(sheet: Any, formulas: Any) -> tuple[dict[tuple[int, int], str], int]:
    """The text of each cell, and how many formulas have no value."""
    cells, uncomputed = {}, 0
    # A script that writes a workbook computes nothing, and leaves no value or 0.
    computed = [sheet.cell(*place) for place, c in formulas._cells.items() if c.data_type == "f"]
    never_opened = all(cell.data_type == "n" and not cell.value for cell in computed)
    # The public way visits every place up to the last formatted one, which may be billions.
    for place, cell in sheet._cells.items():
        text, formula = _shown(cell.value, cell.number_format), formulas.cell(*place)
        missing = never_opened or (cell.value is None and cell.data_type == "n")
        if missing and formula.data_type == "f":
            text = str(getattr(formula.value, "text", formula.value))
            uncomputed += 1
        if cell.comment:
            text += f" (Note: {cell.comment.text})"
        if text.strip():
            cells[place] = f"~~{text}~~" if cell.font.strike else text
    columns = {column for _, column in cells}
    for merged in sheet.merged_cells.ranges:
        text = cells.get((merged.min_row, merged.min_col), "")
        cells |= {place: text for place in merged.cells if place[1] in columns}
    return cells, uncomputed


def _shown(value: object, style: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            percent = "%" in re.sub(r'"[^"]*"|\\.', "", style)
            return f"{value * 100:.15g}%" if percent else f"{value:.15g}"
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case _:
            return str(unescape(str(value)))
