"""Talks to `mcsim locate`. app/commands/locate.cpp describes the requests."""

import json
import os
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from mcsim import program
from mcsim.axis import Floats
from mcsim.errors import RunError
from mcsim.process import Outcome, outcome_in

PROPERTIES = ("mua", "mus", "g", "n", "density")
FOUND = np.dtype([("material", "i4"), ("region", "i4"), *((name, "f4") for name in PROPERTIES)])
POINTS_AT_ONCE = 1 << 20


class Locator:
    """The program with one input in its memory. It ends when this is closed or forgotten."""

    def __init__(
        self, arguments: Sequence[str], outline: str = "", reworded: Callable[[str], str] = str
    ) -> None:
        self._arguments = ["locate", *arguments]
        self._opening = _line(outline) if outline else b""
        self._reworded = reworded
        self._lock = threading.Lock()
        self._start()

    def ask(self, run: int, point: int, subject: str) -> Any:
        request = _line({"run": run, "point": point, "for": subject})
        return json.loads(self._exchange(request))

    def media(self, run: int, point: int, points: Floats) -> NDArray[np.void]:
        """A record of `FOUND` for each of the points, which have the shape (..., 3)."""
        flat = np.ascontiguousarray(points, float).reshape(-1, 3)
        found = bytearray()  # NumPy would copy records field by field, which is far slower.
        for first in range(0, len(flat), POINTS_AT_ONCE):
            part = flat[first : first + POINTS_AT_ONCE]
            request = _line({"run": run, "point": point, "for": "media", "count": len(part)})
            found += self._exchange(request + part.tobytes(), len(part) * FOUND.itemsize)
        return np.frombuffer(found, FOUND).reshape(np.shape(points)[:-1])

    def close(self) -> None:
        self._stop()

    def _start(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # In a session of its own, a Ctrl-C that Python survives does not end it.
        self._child = subprocess.Popen(
            [program.find(), *self._arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,
        )
        self._owner = os.getpid()
        self._stop = weakref.finalize(self, _end, self._child, self._log, self._owner)
        self.studies: list[dict[str, Any]] = json.loads(self._send(self._opening, None))
        self.warnings = [self._reworded(message) for message in self._outcome().warnings]

    def _exchange(self, request: bytes, size: int | None = None) -> bytes:
        with self._lock:
            # A forked Python must not share the pipes.
            if not self._stop.alive or self._owner != os.getpid():
                self._start()
            return self._send(request, size)

    def _send(self, request: bytes, size: int | None) -> bytes:
        """Gives a reply of `size` bytes, or else of one line."""
        requests, replies = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        try:
            with suppress(BrokenPipeError):  # Its log says why.
                requests.write(request)
                requests.flush()
            reply = replies.readline() if size is None else replies.read(size)
            if reply.endswith(b"\n") if size is None else len(reply) == size:
                return reply
            status = self._child.wait()
            outcome = self._outcome()
            outcome.status = status
            outcome.check(self._reworded)
            raise RunError("mcsim ended before it had answered")
        except BaseException:
            self.close()  # The next reply could be the rest of this one.
            raise

    def _outcome(self) -> Outcome:
        return outcome_in(os.pread(self._log.fileno(), 1 << 20, 0))


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _end(child: "subprocess.Popen[bytes]", log: IO[bytes], owner: int) -> None:
    if os.getpid() == owner:
        with suppress(BrokenPipeError), log, child:
            child.kill()
