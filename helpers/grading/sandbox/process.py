"""Start a student's process, talk to it under a time limit, and end it with all its children."""

import math
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from helpers.grading.sandbox.channel import Channel
from helpers.grading.sandbox.launching import ForkServer, launch
from helpers.grading.sandbox.usage import excess
from helpers.grading.settings import Settings

START_SECONDS = 300
_running: set[Process] = set()


class _OnePerThread(ForkServer, threading.local):
    """A server runs one copy at a time, and a Dask worker has several threads."""


STUDENTS = _OnePerThread("helpers.grading.sandbox.forkserver")


class Stopped(Exception):
    """The student's process ended or ran out of time, in the statement numbered `at`, if that is known."""

    def __init__(self, cause: str, at: int | None = None) -> None:
        super().__init__(cause)
        self.at = at


class Process:
    def __init__(self, channel: Channel, kill: Callable[[], None]) -> None:
        self._channel, self._deadline = channel, math.inf
        self.excess: Callable[[], str] = str  # says which limit on disk or processes it has passed
        self._cause = "crashed Python"
        self._ending = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, args=[kill], daemon=True)
        self._watchdog.start()
        _running.add(self)

    def _watch(self, kill: Callable[[], None]) -> None:
        while not self._ending.wait(0.05) and time.monotonic() < self._deadline:
            if cause := self.excess():
                self._cause = cause
                break
        kill()

    def kill(self) -> None:
        self._ending.set()
        self._watchdog.join()
        _running.discard(self)

    def ask(self, do: str, seconds: float, **request: Any) -> Any:
        self._deadline, at = time.monotonic() + seconds, None
        try:
            self._channel.send(do=do, **request)
            while "reply" not in (message := self._channel.receive()):
                at = int(message["at"])
            return message["reply"]
        except EOFError, OSError, ValueError, KeyError, TypeError, RecursionError, OverflowError:
            late = time.monotonic() >= self._deadline
            raise Stopped(f"did not finish in {seconds:g} seconds" if late else self._cause, at) from None
        finally:
            self._deadline = math.inf


@contextmanager
def student_process(files: dict[str, bytes], code: str, settings: Settings) -> Iterator[Process]:
    """A fresh process, in a scratch folder that holds `files`. `code` is what it is going to run."""
    with tempfile.TemporaryDirectory(prefix="heldout-", ignore_cleanup_errors=True) as scratch:
        for name, content in files.items():
            # One of the student's files may have the name of a folder. A full disk is no such accident.
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(content)
        with _forked(scratch, code) if settings.fork else _fresh() as process:
            try:
                pid = process.ask("start", START_SECONDS, scratch=scratch, settings=settings.trait_values())
            except Stopped:
                raise RuntimeError("the grader could not start a process for the student's code") from None
            process.excess = partial(excess, pid, scratch, settings)
            yield process


def kill_all() -> None:
    """For a grader that has to go at once."""
    for process in list(_running):
        process.kill()


@contextmanager
def _forked(scratch: str, code: str) -> Iterator[Process]:
    ours, control = STUDENTS.copy(code, scratch=scratch), STUDENTS.start()

    def kill() -> None:
        with suppress(OSError):
            control.send(b"x")
        with suppress(OSError):
            ours.shutdown(socket.SHUT_RDWR)

    with ours, ours.makefile("rb") as reader:
        writer = ours.makefile("wb")
        process = Process(Channel(reader, writer), kill)
        try:
            yield process
        finally:
            process.kill()
            with suppress(OSError):
                writer.close()


@contextmanager
def _fresh() -> Iterator[Process]:
    child = launch("helpers.grading.sandbox.kernel", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdin and child.stdout

    def kill() -> None:
        if sys.platform == "win32":
            subprocess.run(
                [
                    Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe"),
                    "/F",
                    "/T",
                    "/PID",
                    str(child.pid),
                ],
                capture_output=True,
            )
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()  # in case that has failed

    process = Process(Channel(child.stdout, child.stdin), kill)
    try:
        yield process
    finally:
        process.kill()
        with suppress(OSError):
            child.communicate()
