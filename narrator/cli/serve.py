"""`narrator serve`."""

import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from narrator.cli.common import BaseUrlOption, ModelOption, notice
from narrator.models import open_model
from narrator.safety import SafetyCheck


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")
    ] = 8642,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    share: Annotated[
        bool, typer.Option("--share", help="Let tablets and phones on this network join a game or a lesson.")
    ] = False,
    shared_address: Annotated[
        str,
        typer.Option(
            "--address",
            help="When sharing: the one address to listen on, or this machine's name on the certificate.",
            show_default=False,
        ),
    ] = "",
    certificate: Annotated[
        Path | None, typer.Option(help="When sharing: a PEM certificate, to use HTTPS.")
    ] = None,
    key: Annotated[Path | None, typer.Option(help="The certificate's private key.")] = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Play with picture cards, hold a lesson and mark a class, in your browser."""
    import webbrowser

    from narrator.web import PageWatcher, Sharing, address, create_app, listen, web_server

    sharing = Sharing(shared_address, certificate, key)
    # A request waits for the interpreter many times over while the judge works, by default 5 ms each time.
    sys.setswitchinterval(0.0005)
    watcher = PageWatcher()
    chosen = open_model(model, base_url, watcher=watcher)
    with listen(port) as listener:
        app = create_app(chosen, watcher, sharing=sharing)
        server = web_server(app)
        if chosen.remote_host:
            notice(f"Stories and endings will be sent to another machine, {chosen.remote_host}.")
        if weaker := SafetyCheck(chosen).notice:
            notice(weaker)
        typer.echo(f"Story Narrator is at {address(listener)}")
        if share:
            sharing.start(app, listener.getsockname()[1])
            for url in sharing.urls[:1]:
                typer.echo(f"Other devices join at {url}/")
            notice(sharing.problem or "Start a game or a lesson here, and its page shows the code to join.")
            if not sharing.secure:
                notice("This is plain HTTP: others on the same network could read what is sent.")
        notice("Keep this window open while you play. Ctrl-C stops it, and every game is saved.")
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address(listener),), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run(sockets=[listener])
        sharing.stop()
