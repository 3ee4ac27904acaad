"""How much one run takes on. Each limit is far above a whole school's use."""

import io
import zipfile

from narrator.errors import UserError

_MB = 1_000_000
MAX_FILE_BYTES = 20 * _MB
MAX_UNPACKED_BYTES = 50 * _MB
MAX_ROWS = 20_000
MAX_COLUMNS = 200
MAX_TEXT_CHARS = 20_000
HEADER_WITHIN_ROWS = 30


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(f"{name} is larger than the limit of {MAX_FILE_BYTES // _MB} MB.")


def too_many_rows(name: str) -> UserError:
    return UserError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Split it into smaller parts.")


def too_many_columns(name: str) -> UserError:
    return UserError(f"{name} has more than the limit of {MAX_COLUMNS} columns.")


def open_archive(data: bytes, name: str) -> zipfile.ZipFile:
    """A workbook or Word file, refused before it is unpacked if that would make it too large."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UserError(f"{name} is damaged and cannot be opened. Try saving it again.") from error
    # zipfile stops at a member's declared size, so the declaration can be trusted.
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise UserError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // _MB} MB.")
    return archive
