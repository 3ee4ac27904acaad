"""Bytes from a file or an archive, within limits, and bytes to a file, whole or not at all."""

import io
import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from narrator.errors import UserError

_MB = 1_000_000
MAX_FILE_BYTES = 20 * _MB
MAX_UNPACKED_BYTES = 50 * _MB


def check_size(size: int, name: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise UserError(f"{name} is larger than the limit of {limit // _MB} MB.")


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    if path.is_dir():
        raise UserError(f"{path} is a folder, not a file.")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError as error:
        raise UserError(f"There is no file or folder {path}.") from error
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    check_size(len(data), path.name, limit)
    return data


def damaged(name: str) -> UserError:
    return UserError(f"{name} is damaged and cannot be opened. Try saving it again.")


@contextmanager
def open_archive(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """A workbook or Word file, refused before it is unpacked if that would make it too large."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile stops at a member's declared size, so the declaration can be trusted.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // _MB} MB.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, ValueError) as error:
        raise damaged(name) from error


def write_whole(path: Path, data: bytes | str) -> None:
    """A full disk or a crash leaves the earlier file as it was. Text is written as UTF-8."""
    content = data.encode() if isinstance(data, str) else data
    target = Path(os.path.realpath(path))  # a link goes on pointing at the file
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        advice = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
        raise UserError(f"Cannot save {path}: {error.strerror}.{advice}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
