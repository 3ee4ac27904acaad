"""With this folder on PYTHONPATH, the project and its subprocesses cannot use what Windows lacks.

Installed libraries still can: they choose by `sys.platform`, and have another way on Windows.
"""

import builtins
import sys
from pathlib import Path

ROOT = str(Path(__file__).resolve().parents[2])
MODULES = "curses fcntl grp posix pty pwd readline resource syslog termios tty"
NAMES = {
    "os": "O_CLOEXEC O_DIRECTORY O_NOFOLLOW O_NONBLOCK chown fchmod fdatasync fork getegid geteuid getgid "
    "getloadavg getuid killpg mkfifo nice openpty posix_fallocate pread pwrite sched_getaffinity setsid "
    "statvfs sysconf uname wait4",
    "select": "epoll poll",
    "signal": "SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGQUIT SIGUSR1 SIGWINCH alarm pause setitimer",
    "socket": "AF_UNIX SO_REUSEPORT",
    "time": "tzset",
}
_import = builtins.__import__


def _narrowed(module):
    class Narrowed:
        __dict__ = property(lambda _: vars(module))  # monkeypatch looks here

        def __getattr__(self, name):
            if name in NAMES[module.__name__].split():
                raise AttributeError(f"Windows has no {module.__name__}.{name}")
            return getattr(module, name)

        def __setattr__(self, name, value):
            setattr(module, name, value)

    return Narrowed()


def _import_without_posix(name, globals=None, locals=None, fromlist=(), level=0):
    file = (globals or {}).get("__file__") or ""
    if level or not file.startswith(ROOT) or "site-packages" in file:
        return _import(name, globals, locals, fromlist, level)
    if name.partition(".")[0] in MODULES.split():
        raise ModuleNotFoundError(f"Windows has no module {name}", name=name)
    module = _import(name, globals, locals, fromlist)
    return _narrowed(module) if module.__name__ in NAMES else module


builtins.__import__ = _import_without_posix
sys.modules["pty"] = None  # so that pytest.importorskip skips the tests that need one
