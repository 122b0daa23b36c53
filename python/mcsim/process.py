"""Runs the command as a child process, shows its progress and keeps its messages."""

import errno
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from mcsim import program
from mcsim.conventions import BAD_INPUT, DONE, STOPPED_EARLY
from mcsim.errors import InputError, RunError

ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
# A line ends in a newline, and a bar in the code that erases the rest of its line.
PIECE_END = re.compile(rb"(?<=\n)|(?<=\x1b\[K)")
LOG_LINE = re.compile(r"\d\d:\d\d:\d\d (info|warning|error): (.*)")


@dataclass
class Outcome:
    status: int = 0
    printed: str = ""
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def take(self, line: str) -> str | None:
        """Keeps a line of the log if it is a warning or an error, and else gives its note."""
        logged = LOG_LINE.search(line)
        level, message = logged.groups() if logged else ("error", line)
        if level == "info":
            return message
        (self.warnings if level == "warning" else self.errors).append(message)
        return None

    def check(self, reworded: Callable[[str], str] = str) -> None:
        """Raises the command's message, if it failed."""
        message = reworded("\n".join(self.errors))
        if self.status == BAD_INPUT:
            raise InputError(message)
        if self.status < 0:
            raise RunError(f"mcsim was ended by signal {-self.status}\n{message}".strip())
        if self.status not in (DONE, STOPPED_EARLY):
            raise RunError(message or f"mcsim ended with status {self.status}")


def outcome_in(log: bytes) -> Outcome:
    """The warnings and errors in all that the command has written to stderr."""
    outcome = Outcome()
    for line in log.splitlines():
        outcome.take(_visible(line))
    return outcome


def execute(arguments: Sequence[str], *, quiet: bool, keeps_output: bool) -> Outcome:
    """Runs `mcsim ARGUMENT...` to its end. No exception leaves it running."""
    # The command draws its bar only on a terminal, so it gets one of its own.
    live = not quiet and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    with ExitStack() as stack:
        printed = stack.enter_context(tempfile.TemporaryFile())
        ours, theirs = os.openpty() if live else os.pipe()
        stack.callback(os.close, ours)
        try:
            child = subprocess.Popen(
                [program.find(), *arguments],
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=theirs,
                env={**os.environ, "TERM": "xterm"},
            )
        finally:
            os.close(theirs)
        stack.callback(child.wait)
        stack.callback(child.kill)
        stack.enter_context(_stopped_if_python_dies(child.pid))
        log = _Log(ours, quiet, keeps_output)
        stack.callback(log.erase_bar)
        try:
            log.follow()
        except (KeyboardInterrupt, SystemExit):
            if keeps_output:
                # Not SIGINT: Ctrl-C may have sent it one, and a second skips the checkpoint.
                child.terminate()
                log.follow()
                for warning in log.outcome.warnings + log.outcome.errors:
                    log.show(warning)
            raise
        log.outcome.status = child.wait()
        printed.seek(0)
        log.outcome.printed = printed.read().decode(errors="replace")
        return log.outcome


def output_of(*arguments: str) -> str:
    """What a short command prints. Raises its message if it fails."""
    outcome = execute(arguments, quiet=True, keeps_output=False)
    outcome.check()
    return outcome.printed


@contextmanager
def _stopped_if_python_dies(pid: int) -> Iterator[None]:
    """A killed Python, such as a restarted kernel, runs no handler. But its pipes close."""
    with subprocess.Popen(
        ["/bin/sh", "-c", f"read -r line || kill {pid}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()


class _Log:
    """Sorts what the command writes to stderr into progress, notes, warnings and errors."""

    def __init__(self, descriptor: int, quiet: bool, keeps_output: bool) -> None:
        self.outcome = Outcome()
        self._descriptor = descriptor
        self._quiet = quiet
        self._keeps_output = keeps_output
        self._unfinished = b""
        self._bar_width = 0

    def follow(self) -> None:
        """Reads until the command ends."""
        while received := self._read():
            *pieces, self._unfinished = PIECE_END.split(self._unfinished + received)
            for piece in pieces:
                text = _visible(piece)
                if piece.endswith(b"\n"):
                    self._take(text)
                elif text:
                    self._draw_bar(text)

    def show(self, line: str) -> None:
        if not self._quiet:
            self.erase_bar()
            print(line, file=sys.stderr, flush=True)

    def erase_bar(self) -> None:
        if self._bar_width:
            print("\r" + " " * self._bar_width, end="\r", file=sys.stderr, flush=True)
            self._bar_width = 0

    def _draw_bar(self, bar: str) -> None:
        # Spaces cover the last one, since Jupyter does not know the code that erases a line.
        print("\r" + bar.ljust(self._bar_width), end="", file=sys.stderr, flush=True)
        self._bar_width = max(self._bar_width, len(bar))

    def _read(self) -> bytes:
        try:
            return os.read(self._descriptor, 1 << 16)
        except OSError as error:
            if error.errno != errno.EIO:  # The end of a terminal's input, on Linux.
                raise
            return b""

    def _take(self, line: str) -> None:
        note = self.outcome.take(line)
        if note is not None and (self._keeps_output or not note.startswith("wrote ")):
            self.show(note)


def _visible(written: bytes) -> str:
    """What is left on a terminal's line after these bytes."""
    return ESCAPE.sub("", written.rstrip(b"\r\n").rpartition(b"\r")[2].decode(errors="replace"))
