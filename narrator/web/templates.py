"""The pages' HTML. Scripts fill in everything that a player or a model wrote."""

from jinja2 import Environment, PackageLoader
from starlette.responses import HTMLResponse

_PAGES = Environment(loader=PackageLoader("narrator.web", "pages"), autoescape=True, trim_blocks=True)


def page(name: str, status: int = 200, **values: str | bool) -> HTMLResponse:
    return HTMLResponse(_PAGES.get_template(f"{name}.html").render(values), status)
