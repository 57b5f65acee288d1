"""Open JupyterLab."""

import os
import subprocess
import sys
from pathlib import Path


def open_lab(folder: Path, page: str, options: list[str]) -> None:
    """Serve `folder`, since nbgrader reads its configuration from the server's working directory."""
    # The environment may not be activated, and the kernel and nbgrader look for programs on PATH.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    command = [sys.executable, "-P", "-m", "jupyterlab", f"--LabApp.default_url={page}", *options]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in a container
    sys.stdout.flush()
    os.chdir(folder)
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
