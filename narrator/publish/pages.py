"""Filling in the templates of self-contained pages."""

import base64
import hashlib
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from narrator.publish import pictures
from narrator.publish.palette import PALETTE, css_variables, font_bytes
from narrator.text import printable

PRINT_SCRIPT = 'document.getElementById("print").onclick = () => print();'
PRINT_SCRIPT_SOURCE = f"'sha256-{base64.b64encode(hashlib.sha256(PRINT_SCRIPT.encode()).digest()).decode()}'"
"""For a content security policy that lets the Print button work, and no other script."""


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("narrator.publish"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_without_control_characters,
    )
    environment.globals.update(
        pictures=pictures,
        palette=PALETTE,
        print_script=Markup(PRINT_SCRIPT),
        print_script_source=Markup(PRINT_SCRIPT_SOURCE),
        css_variables=Markup(css_variables()),
        font=Markup(base64.b64encode(font_bytes()).decode()),
    )
    # Only for what `pictures` returns: it escapes users' words itself.
    environment.filters["drawn"] = lambda svg: Markup(svg.replace("<svg ", '<svg aria-hidden="true" ', 1))
    return environment


def _without_control_characters(value: object) -> object:
    return printable(value) if type(value) is str else value
