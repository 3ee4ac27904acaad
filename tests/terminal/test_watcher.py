import io
import sys

import pytest

from narrator.cli.common import TerminalWatcher
from narrator.models import Download

DOWNLOAD = Download(name="Tiny Teller", size=270_000_000)


@pytest.mark.parametrize(
    ("typed", "agreed"), [("\n", True), ("n\n", False), ("what\ny\n", True), ("", False)]
)
def test_on_a_terminal_the_size_is_given_and_the_user_is_asked(typed, agreed, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    monkeypatch.setattr("narrator.cli.common.at_terminal", lambda: True)
    assert TerminalWatcher().agree(DOWNLOAD) is agreed
    assert "270.0 MB" in capsys.readouterr().err


def test_without_one_it_says_so_and_reports_in_tenths_on_standard_error(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    watcher = TerminalWatcher()
    assert watcher.agree(DOWNLOAD)
    for done in range(1001):
        watcher.progress(DOWNLOAD, "download", done / 1000)
    shown = capsys.readouterr()
    assert (shown.out, shown.err.count("Downloading Tiny Teller")) == ("", 11)
    assert "no terminal" in shown.err and shown.err.endswith("100%\n")
