"""Small files in the formats that people have."""

import io
import zipfile

import openpyxl
from PIL import Image

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def words(text):
    return f"BT /F 10 Tf 10 150 Td ({text}) Tj ET"


def pdf(*pages, size=(300, 200), trailer=""):
    """Each page is a content stream. In the font, codes 1 and 2 are the ligatures fi and ffl."""
    font = "/Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [1 /fi /ffl] >>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>"]
    objects.append(f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>")
    for content in pages:
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {size[0]} {size[1]}]"
            f" /Contents {len(objects) + 2} 0 R /Resources << /Font << /F << {font} >> >> >> >>"
        )
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode("latin-1")


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def opened(picture):
    return Image.open(io.BytesIO(picture.data)).convert("RGB")


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body, picture=b""):
    """`{picture}` in the body is where the picture goes."""
    shown = '<w:p><w:r><w:pict><v:shape><v:imagedata r:id="p"/></v:shape></w:pict></w:r></w:p>'
    spaces = (
        f'xmlns:w="{WORD}" xmlns:r="{RELATIONS}" xmlns:v="urn:schemas-microsoft-com:vml"'
        ' xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    )
    body = body.format(picture=shown)
    return zipped(
        {
            "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": (
                '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/'
                f'relationships"><Relationship Id="p" Type="{RELATIONS}/image"'
                ' Target="media/image1.png"/></Relationships>'
            ),
            "word/media/image1.png": picture,
        }
    )


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def xlsx(book, *edits):
    """`edits` replace text in the XML, to get what a spreadsheet writes and openpyxl does not."""
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for old, new in edits:
        assert any(old in content for content in files.values())
        files = {name: content.replace(old, new) for name, content in files.items()}
    return zipped(files)
