"""A DOCX file, by way of HTML."""

import io
import re
import zipfile
from dataclasses import replace

import mammoth

from cwm.synthesis.sources.document import Document, File, parsing
from cwm.synthesis.sources.html import convert
from cwm.synthesis.sources.names import listed

# What the conversion drops, by its mark in the document's XML.
DROPPED = {
    "charts": rb"<c:chart\b",
    "diagrams": rb"<dgm:relIds\b",
    "drawn shapes": rb"<wps:wsp\b|<v:(line|oval|rect|roundrect)\b",
    "equations": rb"<m:oMath\b",
    "embedded documents": rb"<w:altChunk\b|<o:OLEObject\b",
}


def read_word(file: File) -> Document:
    with parsing(file, "DOCX file"):
        page = mammoth.convert_to_html(io.BytesIO(file.data), include_embedded_style_map=False)
        document = convert(page.value, file)
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            parts = [name for name in archive.namelist() if re.match(r"word/document\d*\.", name)]
            xml = b"".join(map(archive.read, parts))
    if dropped := [what for what, mark in DROPPED.items() if re.search(mark, xml)]:
        note = f"The {listed(dropped)} in {file.name} are left out. Save it as PDF to include them."
        return replace(document, notes=(*document.notes, note))
    return document
