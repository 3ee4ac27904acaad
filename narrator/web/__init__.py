"""The table and the teacher's page in a browser."""

from narrator.web.app import create_app
from narrator.web.downloads import PageWatcher
from narrator.web.server import address, listen, web_server
from narrator.web.sharing import Sharing

__all__ = ["PageWatcher", "Sharing", "address", "create_app", "listen", "web_server"]
