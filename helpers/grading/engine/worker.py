"""A worker's own process. On Linux, one process does the imports for all of them, and is copied for each."""

import os
import pickle
import queue
import signal
import socket
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import IO, Any

from helpers.grading.sandbox.channel import Channel
from helpers.grading.sandbox.process import STUDENTS, kill_all
lazy from helpers.grading.sandbox import forkserver


def work(reader: IO[bytes], writer: IO[bytes]) -> None:
    """Call each function that is sent, and send back its result and its error."""
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                jobs.put(pickle.load(reader))
        kill_all()
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    for job in iter(jobs.get, None):
        try:
            reply = pickle.dumps((job(), None))
        except Exception as error:
            reply = pickle.dumps((None, error))
        with suppress(OSError):
            writer.write(reply)
            writer.flush()


def _work_in_a_copy(connection: socket.socket, shell: Any) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    # The students' fork server parts from the worker before it has seen a master or a check.
    STUDENTS.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        forkserver.fork(partial(forkserver.serve, theirs, shell), connection, STUDENTS.control)
    work(connection.makefile("rb"), connection.makefile("wb"))


def _make_copies(control: socket.socket) -> None:
    sys.modules["pytest"] = None  # type: ignore[assignment]  # NumPy would load it, if it is installed
    shell = forkserver.rehearsed_shell()
    del sys.modules["pytest"]
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody waits for a worker
    for _, connection in forkserver.requests(control):
        forkserver.fork(partial(_work_in_a_copy, connection, shell), control)
    os._exit(0)


if __name__ == "__main__":
    if sys.argv[1:]:
        _make_copies(socket.socket(fileno=int(sys.argv[1])))
    channel = Channel.on_standard_streams()
    work(channel.reader, channel.writer)
