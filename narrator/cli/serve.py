"""`narrator serve`."""

import threading
from contextlib import suppress
from typing import Annotated

import typer

from narrator.cli.common import BaseUrlOption, ModelOption, notice
from narrator.models import open_model


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")
    ] = 8642,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Play with picture cards, and mark a class, in your browser. Only this machine can connect."""
    import webbrowser

    from narrator.web import PageWatcher, address, create_app, listen, web_server

    watcher = PageWatcher()
    chosen = open_model(model, base_url, watcher=watcher)
    with listen(port) as listener:
        server = web_server(create_app(chosen, watcher))
        if chosen.remote_host:
            notice(f"Stories and endings will be sent to another machine, {chosen.remote_host}.")
        typer.echo(f"Story Narrator is at {address(listener)}")
        notice("Keep this window open while you play. Ctrl-C stops it, and every game is saved.")
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address(listener),), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run(sockets=[listener])
