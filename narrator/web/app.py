"""The web app, put together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import APIRouter, FastAPI, Response
from starlette.staticfiles import StaticFiles

from narrator.models import Model
from narrator.models.speech import MAX_RECORDING_BYTES
from narrator.web.access import Access
from narrator.web.at_table import AtTable
from narrator.web.downloads import PageWatcher
from narrator.web.failures import answer_failures
from narrator.web.request_guards import Guards
from narrator.web.room import Room
from narrator.web.routes import art, book, hearing, inviting, joining, lesson, start, table, teacher
from narrator.web.sharing import Sharing
from narrator.web.templates import page
from narrator.web.uploads import FORM_OVERHEAD_BYTES, MAX_UPLOAD_BYTES

_STATIC = Path(__file__).with_name("static")
_pages = APIRouter()


@_pages.get("/")
async def start_page() -> Response:
    return page("start")


@_pages.get("/teacher")
async def teacher_page() -> Response:
    return page("teacher")


@_pages.get("/games/{key}")
def table_page(at: AtTable) -> Response:
    home = at.table.plan.game.home  # a save that cannot be opened gets a page that says why
    own_style = home if (_STATIC / f"css/games/{home}.css").is_file() else ""
    return page("table", home=home, own_style=own_style, for_guests=at.screen.guest)


def create_app(
    model: Model, watcher: PageWatcher | None = None, *, pace: float = 1.0, sharing: Sharing | None = None
) -> FastAPI:
    """`watcher` is the model's own. `pace` scales the pause before each computer turn."""
    room = Room(model, watcher or PageWatcher(), pace, sharing or Sharing())

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        room.close()

    # Windows takes these from its registry, which is often wrong, and a browser then refuses the file.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)

    # No setting in the environment may send requests, and the words in them, to a tracing service.
    app = FastAPI(openapi_url=None, lifespan=lifespan, telemetry={"auto_configure": False})
    app.state.room = room
    for router in (
        _pages,
        start.router,
        table.router,
        table.playing,
        book.router,
        teacher.router,
        hearing.router,
        art.router,
        joining.router,
        lesson.router,
        inviting.router,
    ):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=_STATIC))
    answer_failures(app)
    uploads = dict.fromkeys(
        ("/api/classes", "/api/classes/preview", "/api/decks", "/api/decks/read"),
        MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES,
    )
    recordings = ("/api/hear", "/api/classes/hear", "/api/recordings")
    uploads |= dict.fromkeys(recordings, MAX_RECORDING_BYTES + FORM_OVERHEAD_BYTES)
    app.add_middleware(Access, guests=room.guests, sharing=room.sharing)
    app.add_middleware(Guards, upload_limits=uploads, sharing=room.sharing)
    return app
