"""DOCX and XLSX files are zip archives, which may unpack to far more than their size."""

import io
import zipfile

from cwm.errors import InputError
from cwm.synthesis.sources.document import File, parsing
from cwm.synthesis.sources.limits import MAX_UNPACKED_BYTES, check_markup_size


def members(file: File) -> list[str]:
    """The names in an archive that is within the limits."""
    with parsing(file, "document"), zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        # zipfile unpacks no more of a member than the size that is stated here.
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    if sum(sizes.values()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{file.source} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes."
        )
    markup = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
    check_markup_size(markup, file.source)
    return list(sizes)
