"""Turning every failure into one plain message for the page."""

import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from narrator.classroom import ChoiceNeeded
from narrator.errors import NarratorError, UserError
from narrator.settings import home
from narrator.table import SaveInUseError, StaleError
from narrator.text import one_line
from narrator.web.limits import TooOftenError
from narrator.web.server import is_host
from narrator.web.templates import page


class MissingError(UserError):
    """No such game, class or deck."""


class ForbiddenError(UserError):
    """It is somebody else's to see or do."""


class ConflictError(UserError):
    """Something else has to happen first."""


def explain(error: Exception) -> str:
    if isinstance(error, NarratorError):
        return one_line(str(error))
    if isinstance(error, OSError):
        return one_line(f"{error.filename or 'A file'} could not be used: {error.strerror or error}.")
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return "Something went wrong inside Story Narrator. Its terminal window has the details."


def _invalid(error: RequestValidationError) -> str:
    # Never echo the input: it may be huge, or not even encodable.
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ")
    place = ".".join(str(part)[:40] for part in first["loc"][1:])
    return one_line(f"{place}: {message}" if place and first["type"] != "value_error" else message)


def _status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return (
            error.status_code,
            "There is nothing at this address." if error.status_code == 404 else error.detail,
        )
    if isinstance(error, RequestValidationError):
        return 422, _invalid(error)
    statuses = {
        ForbiddenError: 403,
        MissingError: 404,
        ConflictError: 409,
        StaleError: 409,
        SaveInUseError: 423,
        TooOftenError: 429,
        UserError: 400,
        NarratorError: 503,
    }
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 500), explain(error)


def _respond(request: Request, error: Exception) -> Response:
    if isinstance(error, ChoiceNeeded):
        question = {"error": error.question, "option": error.option, "choices": error.choices}
        return JSONResponse(question | {"samples": [text[:200] for text in error.samples]}, 400)
    status, message = _status_and_message(error)
    if not is_host(request.scope) and (isinstance(error, OSError) or str(home()) in message):
        message = "The host's computer could not use its files. Keep your words, and tell a grown-up."
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message}, status)
    return page("problem", status, message=message)


def answer_failures(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, NarratorError, OSError, Exception):
        app.add_exception_handler(kind, _respond)
