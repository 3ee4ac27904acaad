"""Card images, embedded so that a save does not depend on their files."""

import base64
import re
from pathlib import Path

from narrator.errors import UserError
from narrator.text import one_line

MAX_IMAGE = 2_000_000
MAX_IMAGES = 12_000_000

_TYPES = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "svg+xml": rb"(?:\xef\xbb\xbf)?\s*(?:<[?!].{0,2000}?)?<svg[\s>]",
}
_ACTIVE_SVG = re.compile(
    rb"<(?:\w+:)?(?:script|foreignObject)|<!ENTITY|\son[a-z]+\s*=|javascript:", re.IGNORECASE
)


class Images:
    """Reads only inside the deck's folder, so that a shared deck cannot pull in somebody's other files."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.total = 0

    def embed(self, source: str, where: str) -> str:
        inline = source.startswith("data:")
        subject = f"{where}: the image" + ("" if inline else f" {one_line(source)[:100]}")
        data = _from_uri(source, subject) if inline else self._from_file(source, subject)
        if len(data) > MAX_IMAGE:
            raise UserError(
                f"{subject} is over {MAX_IMAGE // 1_000_000} MB. Save it smaller: 400 pixels is plenty."
            )
        kind = next((kind for kind, start in _TYPES.items() if re.match(start, data, re.DOTALL)), None)
        if kind is None:
            raise UserError(f"{subject} is not a PNG, JPEG, GIF, WebP or SVG picture. Save it as PNG.")
        if kind == "svg+xml" and _ACTIVE_SVG.search(data):
            raise UserError(f"{subject} holds a script or a web page as well as a picture. Save it as PNG.")
        self.total += len(data)
        if self.total > MAX_IMAGES:
            raise UserError(
                f"{where}: the images come to over {MAX_IMAGES // 1_000_000} MB. Save them smaller."
            )
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def _from_file(self, source: str, subject: str) -> bytes:
        if re.match(r"\w+://", source):
            raise UserError(
                f"{subject} is a web address. Save the picture beside the deck, and give its name."
            )
        if self.folder is None:
            raise UserError(
                f"{subject} did not come with the deck. Use an emoji, or open the deck with --deck."
            )
        try:
            path = (self.folder / source.replace("\\", "/")).resolve()
            if not path.is_relative_to(self.folder.resolve()):
                raise UserError(f"{subject} is outside the deck's folder. Copy it there, and give its name.")
            if not path.is_file():
                raise UserError(f"{subject} was not found. Put it in the same folder as the deck.")
            with path.open("rb") as file:
                return file.read(MAX_IMAGE + 1)
        except (OSError, RuntimeError, ValueError) as error:
            raise UserError(f"{subject} could not be read.") from error


def _from_uri(uri: str, subject: str) -> bytes:
    try:
        return base64.b64decode(uri.partition(";base64,")[2])
    except ValueError as error:
        raise UserError(f"{subject} is a damaged data: address. Give the name of a file instead.") from error
