"""Run a command in a copy of a process that has done its slow imports."""

import multiprocessing
import os
import subprocess
import sys
from functools import partialmethod
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.grading.engine import workers


def run(arguments, cwd, environment, user=None):
    context = multiprocessing.get_context("forkserver")
    ours = ["cli", "grading.hooks", "grading.engine.pipeline", "grading.teaching.status"]
    context.set_forkserver_preload(["nbgrader.apps", "bs4", *(f"helpers.{each}" for each in ours)])
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = context.Process(target=_main, args=(arguments, cwd, environment, outputs, user))
        process.start()
        process.join()
        return subprocess.CompletedProcess(
            arguments, process.exitcode, *(each.read_text() for each in outputs)
        )


def _main(arguments, cwd, environment, outputs, user):
    os.chdir(cwd)
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    if user:  # an entry of the password file
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)
    sys.argv = arguments
    workers.Workers.__init__ = partialmethod(_in_this_process, workers.Workers.__init__)
    import_module({"nbgrader": "nbgrader.apps.nbgraderapp", "heldout": "helpers.cli"}[arguments[0]]).main()


def _in_this_process(self, stock, *_, **__):
    stock(self, jobs=0)
