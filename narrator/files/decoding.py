"""Bytes to text."""

import re
import unicodedata

import chardet

from narrator.errors import UserError

# Central European is left out: offered it, the detector turns one Western file in ten into it.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman"),
    *("cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "big5"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE_CHARS = 65_536


def _encoding(data: bytes) -> str:
    alike = data.replace(b"\r", b"\n")  # or the kind of line end sways the guess
    return chardet.detect(alike, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def decode(data: bytes, name: str) -> str:
    """The file's text, composed (NFC) and with plain line ends."""
    text = data.decode(_encoding(data), errors="replace").rstrip("\x00\x1a")  # some programs pad the end
    if len(_CONTROL.findall(text, 0, _SAMPLE_CHARS)) * 50 > min(len(text), _SAMPLE_CHARS):
        raise UserError(f"{name} is not a plain text file. Save it as CSV or as plain text, and try again.")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", ""))


def encoding_note(data: bytes, name: str) -> str:
    """What to tell the user if the file's accents had to be guessed."""
    if data.isascii() or _encoding(data).lower().startswith("utf"):
        return ""
    return f"{name} is not saved as UTF-8. If an accent or a quotation mark looks wrong, save it as UTF-8."
