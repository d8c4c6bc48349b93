import io
import threading
from concurrent.futures import ThreadPoolExecutor

from denominator.cli import progress


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.drew_the_end = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "7 of 7" in text:
            self.drew_the_end.set()
        return super().write(text)


def test_long_work_draws_a_bar_and_erases_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    terminal = Terminal()
    with progress.terminal_progress(terminal) as tell, ThreadPoolExecutor() as pool:
        pool.submit(tell, "reading [red]\x1b[2J", 7, 7)
        assert terminal.drew_the_end.wait(30)
    assert r"reading [red]\x1b[2J" in terminal.getvalue()
    assert terminal.getvalue().endswith("\x1b[2K")


def test_quick_work_draws_nothing(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 600)
    terminal = Terminal()
    with progress.terminal_progress(terminal) as tell:
        tell("reading", 1, 2)
    assert terminal.getvalue() == ""


def test_a_pipe_gets_no_bar(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    with progress.terminal_progress(io.StringIO()) as tell:
        assert tell is progress.no_progress
