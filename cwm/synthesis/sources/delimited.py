"""CSV and TSV, with the separator that a spreadsheet's language gave them."""

import csv
import io
import re
from collections import Counter

from cwm.errors import InputError
from cwm.synthesis.sources.document import Document, File
from cwm.synthesis.sources.limits import check_text_size
from cwm.synthesis.sources.table import markdown_table

SEPARATORS = "\t;,"  # on a tie the first wins: commas are the likeliest inside a cell


def read_delimited(file: File) -> Document:
    check_text_size(len(file.data) // 4, file.source)
    text, separators = file.text(), SEPARATORS
    if stated := re.match(r'"?sep=([^"\n])"?\n', text):  # Excel's own first line
        text, separators = text[stated.end() :], stated[1]
    separator = max(separators, key=lambda separator: _regularity(text, separator))
    try:
        rows = _rows(text, separator, strict=True)
    except csv.Error as error:
        if separator != "\t":
            raise InputError(
                f"{file.source} has a quotation mark that does not enclose a whole cell ({error})."
                " Open it in a spreadsheet, check it, and save it again."
            ) from error
        rows = [line.split("\t") for line in text.split("\n")]  # TSV need not quote
    cells = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}
    return Document(markdown_table(cells, file.source))


def _rows(text: str, separator: str, *, strict: bool) -> list[list[str]]:
    lines = io.StringIO(text)
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict))


def _regularity(text: str, separator: str) -> int:
    """How many rows the separator splits into the same number of cells."""
    try:
        widths = Counter(len(row) for row in _rows(text, separator, strict=False) if len(row) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)
