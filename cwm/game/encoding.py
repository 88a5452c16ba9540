"""From bytes to text: Unicode, else the encoding that is named, else Windows-1252."""

import codecs
import re
from contextlib import suppress

from cwm.errors import InputError

MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}
NOT_TEXT = re.compile(r"\x00|\x1b\$")  # the second begins ISO 2022, which passes for ASCII
# Nearly any bytes decode as Windows-1252, so it is refused where it gives what no one writes.
NOT_WESTERN = re.compile(
    r"""
    [À-ÖØ-öø-ÿ][¡-ª¬-º¼-ÿ]{2} | [¢-ª¬-º¼-¾À-ÿ]{2}[À-ÖØ-öø-ÿ]  # another script
    | [ÂÃ][^\0-\x7fÀ-ÿ] | â[€‚„†ˆ‰”•–—˜™] | ðŸ                # UTF-8 with a stray byte
    | [a-z][À-ÖØ-ÞŠŽŒŸ]                                       # a capital inside a word
    | [a-z][‚ƒ†‡ˆ‰¡-¬¯±³¶¸-º¼-¿][a-zà-ÿ¹³¿]                   # a sign inside a word
    | è[aeiouáí] | [ìù][a-z] | õ[^e]                          # Czech, Croatian, Hungarian
    | \A(?=[^áíó]*\Z).*[ýþð]                                  # Turkish or Baltic, not Icelandic
    """,  # noqa: RUF001
    re.VERBOSE | re.DOTALL,
)


def decode(data: bytes, source: object, encoding: str | None = None, *, flag: str = "") -> str:
    """Text with Unix line ends. `flag` is the option with which the user can name an encoding."""
    marked: list[str | None] = [name for marks, name in MARKS.items() if data.startswith(marks)]
    for name in marked or ["utf-8", encoding]:
        with suppress(UnicodeError, LookupError):
            text = data.decode(name or "cp1252")
            if not NOT_TEXT.search(text) and (name or not NOT_WESTERN.search(text)):
                return text.replace("\r\n", "\n").replace("\r", "\n")
    fault = re.search("[\0\x1b\udc80-\udcff]", text := data.decode(errors="surrogateescape"))
    line = text.count("\n", 0, fault.start() if fault else 0) + 1
    where = f": see line {line}" * (line > 1)
    other = (
        f"in the encoding {encoding[:40]!r}"
        if encoding
        else "in an encoding that cwm can be sure of"
    )
    remedy = f", or name its encoding, as in {flag} windows-1251" if flag and not marked else ""
    raise InputError(f"{source} is not text {other}{where}. Save it as UTF-8{remedy}.")


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding called {str(encoding)[:40]!r}. Examples are windows-1252,"
            " windows-1251 and shift-jis."
        ) from None
