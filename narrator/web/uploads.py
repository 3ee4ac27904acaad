"""Files sent from a page."""

import re
from collections.abc import Sequence
from pathlib import PureWindowsPath

from fastapi import UploadFile

from narrator.errors import UserError
from narrator.text import one_line

MAX_UPLOAD_BYTES = 20_000_000
FORM_OVERHEAD_BYTES = 500_000

_NOT_IN_A_NAME = re.compile(r'[<>:"|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def _plain_name(filename: str) -> str:
    """Without folders, and fit for any file system."""
    name = _NOT_IN_A_NAME.sub("_", one_line(PureWindowsPath(filename.replace(":", "_")).name)).rstrip(". ")
    name = name.encode()[-200:].decode(errors="ignore") or "upload"
    return f"_{name}" if _DEVICE.fullmatch(name) else name


def read_uploads(files: Sequence[UploadFile]) -> dict[str, bytes]:
    contents: dict[str, bytes] = {}
    seen: set[str] = set()
    for file in files:
        name = _plain_name(file.filename or "")
        if name.casefold() in seen:
            raise UserError(f"Two of the files are called {name}. Rename one of them.")
        seen.add(name.casefold())
        contents[name] = file.file.read()
    return contents
