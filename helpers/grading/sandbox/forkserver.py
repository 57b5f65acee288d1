"""A process that has paid for the imports, and forks a copy of itself for each submission.

It holds no master and no submission, so a copy has nothing to find in its memory. When the grader goes,
however suddenly, it kills the copy that is running.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

from helpers.grading.sandbox.channel import Channel
from helpers.grading.sandbox.kernel import Kernel
from helpers.grading.sandbox.shell import OUTPUTS, Shell, new_shell

# This loads the fonts, data sets and modules that libraries put off until first use.
REHEARSAL = """
import ast, resource
from helpers import cross_validate, datasets, glm, lm, load, mae, plots
from helpers.checks.graph.samples import Drawer
ast.unparse(ast.parse("x"))
everything = [load(name) for name in datasets.CATALOG]
wide = load("bodies").select_dtypes("number")
sums = [lm("weight ~ " + " + ".join(wide.columns.drop("weight")[:size]), wide) for size in range(1, 16)]
plots.fit_line(lm("weight ~ height", wide), wide, bands="confidence")
plots.show("")
print(sums[0].summary(), sums[0].coef, wide[["age"]].describe())
"""
# Python adapts code that it runs often. Done here, that is not done again in every copy.
ROUTINE = """
rows, new = Drawer("rehearsal", "").draw(wide, 50, train=0.8, columns=["weight", "height"])
fit = lm("weight ~ height", rows[rows["height"] > 0])
mae(new["weight"], fit.predict(new)), (new["weight"] - fit.coef.iloc[1]).abs().mean()
cross_validate("weight ~ poly(height, 2)", rows).rmse
rows.assign(fitted=fit.fitted).head().round(2)
"""


def rehearsed_shell() -> Shell:
    gc.set_threshold(50_000)  # imports make much that lasts, and a submission little to collect
    shell = new_shell()
    for source in (REHEARSAL, *[ROUTINE] * 4):
        shell.run_cell(source).raise_error()
    OUTPUTS.take()
    gc.freeze()
    shell.reset(new_session=True)
    return shell


def requests(control: socket.socket) -> Iterator[tuple[dict[str, Any], socket.socket]]:
    """Each request for a copy, once its imports are done, with the connection that the copy is to serve."""
    while (received := socket.recv_fds(control, 2**16, 1))[0]:
        request = json.loads(received[0])
        for module in request["imports"]:
            with suppress(ImportError):
                import_module(module)
        with socket.socket(fileno=received[1][0]) as connection:
            yield request, connection


def fork(job: Callable[[], None], *closing: socket.socket) -> int:
    """Do `job` in a copy of this process, which does not keep the `closing` sockets."""
    gc.freeze()  # or the copy's collector would touch, and so copy, every page
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        for each in closing:
            each.close()
        job()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def serve(control: socket.socket, shell: Shell) -> None:
    for request, connection in requests(control):
        channel = Channel(connection.makefile("rb"), connection.makefile("wb"))
        pid = fork(Kernel(shell, channel).serve, control)
        for each in (channel.reader, channel.writer, connection):
            each.close()
        try:
            with suppress(ConnectionError):
                control.recv(1)  # the word to stop, or the grader's end
        finally:
            os.kill(pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            shutil.rmtree(request["scratch"], ignore_errors=True)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), rehearsed_shell())
    os._exit(0)
