"""The student's process: it runs cells and hands over variables. It never sees a check or gives a mark."""

import builtins
import copy
import getpass
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from helpers.checks.answers import Inquiry, Namespace
from helpers.checks.cells import run_plain
from helpers.checks.code.journal import Journal
from helpers.checks.code.search import Change, Search
from helpers.checks.start import Blind, beginning_with
from helpers.grading.sandbox.channel import Channel
from helpers.grading.sandbox.codec import encode, unpack
from helpers.grading.sandbox.confinement import restrict
from helpers.grading.sandbox.obstacles import obstacle
from helpers.grading.sandbox.shell import OUTPUTS, Shell, Stream, new_shell, no_input
from helpers.grading.settings import MEGABYTE, Settings

GUESSES = (str, int, float, np.generic, list, tuple, set, dict)


class Kernel:
    def __init__(self, shell: Shell, channel: Channel) -> None:
        self.shell, self.channel, self.variables = shell, channel, shell.user_ns
        self.given: set[str] = set()  # names that the locked cells and the answers defined
        self.constants: dict[str, Any] = {}  # what locked cells gave, as tests are to see it
        self.answers = Namespace(self.variables, Journal())
        self.inquiry: Inquiry = self.answers.inquire("", [])
        self.pending: Iterator[tuple[Change, Any]] = iter(())

    def serve(self) -> None:
        pid = os.getpid()
        while os.getpid() == pid:  # a copy made by the student's own fork must not answer too
            request = self.channel.receive()
            reply = getattr(self, request.pop("do"))(**request)
            if os.getpid() == pid:
                self.channel.send(reply=reply)

    def start(self, scratch: str, settings: dict[str, Any]) -> int:
        os.chdir(scratch)
        os.environ.update(USER="student", PYTHONBREAKPOINT="0")
        os.environ.update(HOME=scratch, TMPDIR=scratch, MPLCONFIGDIR=scratch, NBGRADER_EXECUTION="autograde")
        tempfile.tempdir = scratch
        random.seed()
        np.random.seed()
        sys.modules["helpers.checks.quantities"] = None  # type: ignore[assignment]
        restrict(scratch, Settings(**settings))
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # until here, a failure should reach the instructor
        sys.path.insert(0, scratch)
        sys.stdout, sys.stderr = Stream("stdout"), Stream("stderr")
        builtins.input = getpass.getpass = no_input
        OUTPUTS.pictures_left = settings["output_mb"] * MEGABYTE
        return os.getpid()

    def run(self, constants: list[str], **cell: Any) -> dict[str, Any]:
        """Run one of the master's cells, or an answer."""
        before = dict(self.variables)
        reply = self._run(**cell)
        self.given |= {n for n, v in self.variables.items() if n[0] != "_" and before.get(n) is not v}
        self.constants |= {name: self.variables[name] for name in constants if name in self.variables}
        return reply | {"changed": []}

    def run_own(self, undo: bool, due: list[str], settled: list[str], **cell: Any) -> dict[str, Any]:
        """Run a cell of the student's own. With `undo`, its changes to the given variables are undone.

        That must not be a second guess, so it spares the answers that are `due` to be checked, and any
        number or letter that is not `settled`.
        """
        kept = {name: _snapshot(self.variables[name]) for name in self.given & self.variables.keys()}
        reply = self._run(**cell)

        def may_be_a_guess(name: str) -> bool:
            is_open = name in due or (name not in settled and isinstance(kept[name], GUESSES))
            return kept[name] is ... or (is_open and name in self.variables)

        changed = [
            name
            for name in sorted(kept)
            if not (may_be_a_guess(name) or _same(self.variables.get(name), kept[name]))
        ]
        self.variables.update({name: kept[name] for name in changed if undo})
        return reply | {"changed": changed}

    def _run(self, source: str, skip: list[Any], turns: dict[str, int], defers: bool) -> dict[str, Any]:
        """`skip` pairs a statement's number with a cause. With `defers`, figures wait for `draw`."""
        numbers, causes, OUTPUTS.defers = count(), dict(skip), defers

        def announce() -> str:
            self.channel.send(at=(number := next(numbers)))
            return causes.get(number, "")

        self.shell.before_statement = announce
        journal = self.answers.journal
        journal.start(source, cell_id=str(journal.count))
        with beginning_with(partial(Blind, turns=turns)):
            result = self.shell.run_cell(source, store_history=True)
        journal.finish(result.error_before_exec or result.error_in_exec)
        return {"outputs": OUTPUTS.take()}

    def draw(self, number: int) -> list[dict[str, Any]]:
        OUTPUTS.defers = False
        display(OUTPUTS.undrawn[number])
        return OUTPUTS.take()

    def trouble(self, names: list[str]) -> list[str]:
        """The obstacle behind any of these variables, and the error that stopped the cell of any."""
        obstacles = [self.shell.blocked.get(name, "") for name in names]
        errors = [self.answers.journal.error(name, has_value=False) for name in names]
        return [max(obstacles, default=""), max(errors, default="")]

    def test(self, source: str) -> dict[str, Any]:
        """Run a plain nbgrader test. It stays out of the history, from which a later cell could print it."""
        scope = (before := self.variables | self.constants).copy()
        value = run_plain(source, scope)
        self.variables.update({name: each for name, each in scope.items() if before.get(name) is not each})
        OUTPUTS.take()
        return {"value": value}

    def _holder(self, name: str) -> Namespace:
        return Namespace(self.constants) if name in self.constants else self.answers

    def get(self, name: str) -> list[Any]:
        with suppress(Exception):
            return [encode(self._holder(name).get(name))]
        return [["opaque", type(self.variables[name]).__name__, False]] if name in self.variables else []

    def call(self, name: str, args: str) -> dict[str, Any]:
        outcome = self._holder(name).call_with_own(name, unpack(args))
        OUTPUTS.take()  # it may have printed hidden data
        if cause := obstacle(outcome.raised):
            self.shell.blocked[name] = cause
        return {"value": encode(outcome.value), "error": outcome.error, "called": outcome.called}

    def inquire(self, name: str, earlier: list[str]) -> str:
        self.inquiry = self.answers.inquire(name, earlier)
        return self.inquiry.code

    def variants(self, search: list[Any] | None = None) -> list[Any]:
        """The next few, so that the grader can stop asking when it has found one."""
        if search:
            stated, args, after = search
            self.pending = self.inquiry.variants(Search(stated, unpack(args), after and Change(*after)))
        return [[astuple(change), _encoded(value)] for change, value in islice(self.pending, 8)]

    def working(self, args: str) -> dict[str, Any] | None:
        if (working := self.inquiry.working(unpack(args))) is None:
            return None
        values = {code: value.tolist() for code, value in working.values.items()}
        return {"values": values, "fits": [(f, list(map(encode, rows))) for f, rows in working.fits]}

    def elsewhere(self, assignment: str, student_id: str, change: list[str] | None) -> Any:
        return _encoded(self.inquiry.elsewhere(assignment, student_id, Change(*change) if change else None))


def _encoded(value: Any) -> Any:
    with suppress(Exception):
        return encode(value)
    return None


def _snapshot(value: Any) -> Any:
    return copy.deepcopy(value) if isinstance(value, pd.DataFrame | pd.Series) else value


def _same(now: Any, before: Any) -> bool:
    return before.equals(now) if isinstance(before, pd.DataFrame | pd.Series) else now is before


if __name__ == "__main__":
    channel = Channel.on_standard_streams()
    Kernel(new_shell(), channel).serve()
