"""Runs one program under a time limit, pinned to a core if asked, and notes its peak memory."""

import os
import re
import resource
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

COLOURS = re.compile(r"\x1b\[[0-9;]*m")


class RunError(Exception):
    """A program failed, or did not print what was expected of it."""


@dataclass(frozen=True)
class PeakMemory:
    megabytes: float
    # Linux starts a child's peak at its parent's size, which hides any smaller figure.
    is_upper_bound: bool


@dataclass(frozen=True)
class Finished:
    stdout: str
    memory: PeakMemory
    wall_seconds: float


@dataclass(frozen=True)
class Launcher:
    folder: Path
    core: int | None
    timeout: float

    def run(self, command: Sequence[str | Path]) -> Finished:
        with (
            tempfile.TemporaryFile("w+", errors="replace") as stdout,
            tempfile.TemporaryFile("w+", errors="replace") as stderr,
        ):
            start = time.perf_counter()
            status, memory = self._wait(self._start(command, stdout.fileno(), stderr.fileno()))
            wall_seconds = time.perf_counter() - start
            stdout.seek(0)
            stderr.seek(0)
            printed, logged = (COLOURS.sub("", file.read()) for file in (stdout, stderr))
        if status != 0:
            last_line = (logged.strip() or printed.strip() or "no output").splitlines()[-1]
            ending = f"signal {-status}" if status < 0 else f"exit status {status}"
            raise RunError(f"{ending}: {last_line}")
        return Finished(printed, memory, wall_seconds)

    def _start(
        self, command: Sequence[str | Path], stdout: int, stderr: int
    ) -> subprocess.Popen[bytes]:
        all_cores = os.sched_getaffinity(0)
        try:
            if self.core is not None:
                os.sched_setaffinity(0, {self.core})  # the child inherits it
            return subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
            )
        except OSError as error:
            raise RunError(f"cannot start {command[0]}: {error.strerror}") from error
        finally:
            os.sched_setaffinity(0, all_cores)

    def _wait(self, child: subprocess.Popen[bytes]) -> tuple[int, PeakMemory]:
        # Popen.wait has a time limit, but only wait4 tells what this one child used.
        timed_out = threading.Event()

        def stop() -> None:
            timed_out.set()
            os.kill(child.pid, signal.SIGKILL)

        timer = threading.Timer(self.timeout, stop)
        timer.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            timer.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        if timed_out.is_set():
            raise RunError(f"stopped after {self.timeout:g} s")
        own_kib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return child.returncode, PeakMemory(usage.ru_maxrss * 1024e-6, usage.ru_maxrss <= own_kib)
