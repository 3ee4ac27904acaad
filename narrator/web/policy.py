"""The content security policy, and documents that carry their own styles."""

import base64
import hashlib
import re
from urllib.parse import quote

from starlette.responses import HTMLResponse

from narrator.publish import PRINT_SCRIPT_SOURCE

_LOCKED = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
PAGE_POLICY = (
    f"{_LOCKED}; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
    "require-trusted-types-for 'script'"
)
_STYLE = re.compile(r"<style[^>]*>(.*?)</style>", re.DOTALL)


def attachment(filename: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}


def document(html: str, save_as: str | None = None) -> HTMLResponse:
    """A self-contained page such as a storybook. It may use its own style sheets and the Print button."""
    digests = (hashlib.sha256(css.replace("\r\n", "\n").encode()).digest() for css in _STYLE.findall(html))
    styles = " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests) or "'none'"
    embedded = "img-src data:; media-src data:; font-src data:"
    policy = f"{_LOCKED}; script-src {PRINT_SCRIPT_SOURCE}; style-src {styles}; {embedded}"
    headers = {"Content-Security-Policy": policy}
    return HTMLResponse(html, headers=headers | (attachment(save_as) if save_as else {}))
