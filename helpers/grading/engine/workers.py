"""Where submissions are graded: in processes on this machine, or on a Dask cluster."""

import os
import pickle
import queue
import socket
import subprocess
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from importlib import import_module
from itertools import islice
from typing import Any

from helpers.errors import CourseError
from helpers.grading import CAN_FORK
from helpers.grading.engine.result import Result
from helpers.grading.notebook.master import Master
from helpers.grading.sandbox.channel import Channel
from helpers.grading.sandbox.launching import WORKERS, launch
from helpers.grading.settings import Settings
lazy from helpers.grading.engine.pipeline import grade_submission  # only a worker needs all its imports

Files = dict[str, bytes]
FAILED = "the grader failed on it"


class Workers:
    """`jobs` is the number of processes: one a core by default, and with 0 the caller's own."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        self.count, self.client = min(os.process_cpu_count() or 1, 16) if jobs is None else jobs, None
        self._threads = ThreadPoolExecutor(max(self.count, 1))  # each waits on one worker
        self._idle: queue.SimpleQueue[Channel] = queue.SimpleQueue()
        self._started = ExitStack()
        if scheduler:
            self.client = _connect(scheduler)
            self.count = max(2, sum(self.client.nthreads().values()))

    def __enter__(self) -> Workers:
        if self.count and self.client is None:
            WORKERS.prepare()
        return self

    def grade[Key](
        self, submissions: Iterable[tuple[Key, Files]], master: Master, settings: Settings
    ) -> Iterator[tuple[Key, Result]]:
        """Results as they finish. Few are in hand at once, so memory does not grow with the class."""
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        running: dict[Any, tuple[Key, Files, int]] = {}
        packed, waiting = pickle.dumps(master), iter(submissions)
        code = "\n".join(cell.full_source for cell in master.cells if cell.is_code)

        def begin(key: Key, files: Files, tries: int) -> None:
            future = self._submit(partial(_grade, files, packed, settings), code)
            running[future] = (key, files, tries)
            future.add_done_callback(finished.put)

        while True:
            for key, files in islice(waiting, 3 * self.count + 1 - len(running)):
                begin(key, files, 1)
            if not running:
                return
            key, files, tries = running.pop(future := finished.get())
            try:
                result = future.result()
            except CourseError:
                raise
            except Exception as error:
                if tries < 3:
                    begin(key, files, tries + 1)
                    continue
                result = Result.held(f"{FAILED}, with {type(error).__name__}: {error}")
            yield key, result

    def _submit(self, job: Callable[[], Result], code: str) -> Any:
        if self.client is not None:
            return self.client.submit(job, pure=False)
        if self.count:
            return self._threads.submit(self._hand_over, job, code)
        future: Future[Any] = Future()
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)
        return future

    def _hand_over(self, job: Callable[[], Result], code: str) -> Result:
        """A worker that dies is not put back, and so is replaced."""
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = self._started.enter_context(_copied(code) if CAN_FORK else _fresh())
        worker.writer.write(pickle.dumps(job))
        worker.writer.flush()
        result, error = pickle.load(worker.reader)
        self._idle.put(worker)
        if error:
            raise error
        return result

    def __exit__(self, *details: object) -> None:
        """A worker ends when its connection does, and takes its student's process with it."""
        if self.client is not None:
            self.client.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        with suppress(OSError):
            self._started.close()


@contextmanager
def _copied(code: str) -> Iterator[Channel]:
    with WORKERS.copy(code) as ours, ours.makefile("rb") as reader, ours.makefile("wb") as writer:
        yield Channel(reader, writer)
        ours.shutdown(socket.SHUT_RDWR)


@contextmanager
def _fresh() -> Iterator[Channel]:
    with launch(WORKERS.module, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        yield Channel(child.stdout, child.stdin)
        child.stdin.close()


def _connect(address: str) -> Any:
    try:
        return import_module("distributed").Client(address, timeout=20)
    except ImportError:
        raise CourseError("--scheduler needs Dask. Install it with `pip install distributed`.") from None
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}: {error}") from None


def _grade(files: Files, packed_master: bytes, settings: Settings) -> Result:
    return grade_submission(files, _unpack(packed_master), settings)


# One object for the whole class, so that what it works out about itself is worked out once.
_unpack = lru_cache(maxsize=2)(pickle.loads)
