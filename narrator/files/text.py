"""Text files as people really save them: any encoding, line ending and separator."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from itertools import islice

from narrator.errors import UserError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LATIN = ("cp1252", "mac_roman", "cp1250")
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "big5")
_BINARY = (b"PK\x03\x04", b"%PDF-", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"{\\rtf")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
_SAMPLE = 65536
_SEPARATORS = "\t;,|"

# What a wrong code page leaves in or beside a word: "JosŽ", "donÕt", "S¿ren", "Micha³".
_GARBLED = re.compile(
    r"[a-z][À-ÖØ-ÞŠŽŒŸŁŚŹŻĄĘĆŃČŘŤ]"
    r"|[^\W\d_][ƒ†‡ˆ‰‹›˜¡¢£¤¥¦§¨¬¯±³µ¶·¸¹¿‚„‘∞≤≥∂∑∏∫Ω√≈∆◊ﬁﬂ˘˙˚˝˛ˇı]"
    r"|[ƒ†‡ˆ‰˜¢£¤¥¦§¨¬¯±³¶¸¹∞≤≥∂∑∏∫√≈∆◊˘˙˚˝˛ˇ][^\W\d_]"
    r"|[ÒÔ][A-Z][a-z]|[.!?,][ÓÕ](?!\w)|(?<=[a-z])[šž](?![a-z])"
    r"|\ufffd"
)


def decode(data: bytes, name: str) -> str:
    """The file's text, composed (NFC) and with plain line ends."""
    text = "\x00" * len(data) if data.startswith(_BINARY) else _decode(data)
    text = text.rstrip("\x00") or text  # some programs pad a file's end
    if len(_CONTROL.findall(text[:_SAMPLE])) * 50 > len(text[:_SAMPLE]):
        raise UserError(f"{name} is not a plain text file. Save it as CSV or as plain text, and try again.")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\x00", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", text.rstrip("\x1a"))


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    # Without a mark, UTF-16 shows in the zero half of each Latin letter.
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if max(even, odd) > max(min(len(data), _SAMPLE) // 8, 4 * min(even, odd)):
        return data.decode("utf-16-le" if odd > even else "utf-16-be", errors="replace")
    text = data.decode("utf-8", errors="surrogateescape")
    strays = len(_STRAY_BYTE.findall(text))
    if not strays:
        return text
    if len(text) - len(text.encode("ascii", errors="ignore")) >= 2 * strays:
        # UTF-8 with a little Windows text pasted in.
        return _STRAY_BYTE.sub(lambda m: bytes([ord(m[0]) - 0xDC00]).decode("cp1252", errors="replace"), text)
    return data.decode(_code_page(data[:_SAMPLE]), errors="replace")


def _code_page(sample: bytes) -> str:
    """Detectors guess wildly from a few accents, so Windows Western wins unless it reads badly."""
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample)))
    if in_runs * 3 > len(re.findall(rb"[\x80-\xff]", sample)):
        from charset_normalizer import from_bytes

        lines = b"\n".join(re.findall(rb"[\x80-\xff][\x40-\xff ]*", sample))
        if best := from_bytes(lines, cp_isolation=list(_OTHER_SCRIPTS)).best():
            return best.encoding
    return min(_LATIN, key=lambda page: len(_GARBLED.findall(sample.decode(page, errors="replace"))))


def read_rows(text: str, name: str) -> list[list[str]]:
    """The cells of a separated table, stripped. Empty rows stay, so that row numbers match the user's."""
    declared = re.match(r'"?sep=(.)"?[ \t]*\n', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda s: _regularity(text[:_SAMPLE], s))
    try:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except (csv.Error, ValueError) as error:
        raise UserError(f"{name} cannot be read as a table. Look for a quotation mark left open.") from error


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many rows this separator cuts into the same number of cells, and how many it cuts at all."""
    try:
        rows = islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1)
    except csv.Error:
        return 0, 0
    return max(widths.values(), default=0), widths.total()
