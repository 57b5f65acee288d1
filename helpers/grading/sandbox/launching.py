"""Start Python apart from the instructor's environment: afresh, or as a copy made by a fork server."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from helpers.grading import CAN_FORK
from helpers.material import PACKAGE

# Imported before the fork, once any code has asked for them.
SLOW_IMPORTS = {
    r"scipy\.stats|scipy import.*stats": ["scipy.stats"],
    r"statsmodels": ["statsmodels.api", "statsmodels.formula.api"],
    r"\b[bn]s\(": ["scipy.interpolate"],
    r"sklearn|lasso\(": ["sklearn.linear_model"],
    r"widgets": ["helpers.plots.widgets"],
    r"seaborn": ["seaborn"],
}
SYSTEM_VARIABLES = (
    "SYSTEMROOT", "COMSPEC", "TMPDIR", "TEMP", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE",
)  # fmt: skip
# Where conda keeps the libraries that Python and NumPy load on Windows.
PROGRAMS = (Path(sys.executable).parent, Path(sys.prefix, "Library", "bin"))


def launch(module: str, *args: str, **options: Any) -> subprocess.Popen[bytes]:
    """Ctrl-C does not reach it, and it has one thread for arithmetic."""
    home = user_cache_path("heldout", ensure_exists=True)  # for matplotlib's list of fonts
    environment = {name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "MPLCONFIGDIR", "IPYTHONDIR"), str(home))
    environment |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    environment |= {
        "PATH": os.pathsep.join([*(str(each) for each in PROGRAMS if each.is_dir()), os.defpath]),
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join([*filter(None, sys.path[1:]), str(PACKAGE.parent)]),
    }
    command = [sys.executable, "-P", "-m", module, *args]
    group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(
        command, env=environment, cwd=home, start_new_session=True, creationflags=group, **options
    )


class ForkServer:
    """The connection to a process that runs `module`, and copies itself on request."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.control: socket.socket | None = None

    def prepare(self) -> None:
        """Let it do its imports while the caller does its own."""
        if CAN_FORK:
            self.start()

    def start(self) -> socket.socket:
        if self.control is None:
            self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
                self.process = launch(self.module, str(theirs.fileno()), pass_fds=[theirs.fileno()], **quiet)
        return self.control

    def copy(self, code: str, **request: Any) -> socket.socket:
        """A connection to a new copy, which has the imports that `code` is going to need."""
        imports = [name for sign, names in SLOW_IMPORTS.items() if re.search(sign, code) for name in names]
        message = [json.dumps(request | {"imports": imports}).encode()]
        ours, theirs = socket.socketpair()
        with theirs:
            with suppress(ConnectionError):
                socket.send_fds(self.start(), message, [theirs.fileno()])
                return ours
            self.control = None  # the server has died
            socket.send_fds(self.start(), message, [theirs.fileno()])
        return ours


WORKERS = ForkServer("helpers.grading.engine.worker")
