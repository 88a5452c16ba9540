"""Rich text, as WordPad and TextEdit save it."""

import re
from dataclasses import replace

from striprtf.striprtf import rtf_to_text

from cwm.synthesis.sources.document import Document, File, parsing
from cwm.synthesis.sources.limits import check_markup_size

PICTURE = re.compile(r"\\(pict|NeXTGraphic|shp|object)\b")
HEX_LINES = re.compile(r"[0-9a-fA-F\n]{200,}")  # the bulk of a picture


def read_rtf(file: File) -> Document:
    markup = replace(file, data=file.data.rstrip(b"\0\r\n ")).text()
    notes = []
    if PICTURE.search(markup):
        markup = HEX_LINES.sub("", markup)
        notes.append(
            f"The pictures in {file.name} are left out. Save it as PDF or DOCX to include them."
        )
    check_markup_size(len(markup), file.source)
    with parsing(file, "RTF file"):
        words: str = rtf_to_text(markup)  # type: ignore[no-untyped-call]
        # RTF writes a character such as a playing card as two halves.
        text = words.encode("utf-16", "surrogatepass").decode("utf-16")
    return Document(text.strip() + "\n", notes=tuple(notes))
